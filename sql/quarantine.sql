-- Each reason for leaving a row out, and what is recorded about it.
CALL test.enter('quarantine');

CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k text, v int, note text, unused text);
SELECT windowstream.create_view(name, $$
           SELECT k, count(*) AS n, sum(100 / v) AS total FROM events
           GROUP BY k, windowstream.tumble(ts, '10 s') $$,
           watermark_delay => '0', allowed_lateness => '0', quarantine_columns => columns)
FROM (VALUES ('v', '{}'::text[]), ('with_note', '{note}'), ('with_all', '{*}')) o(name, columns);
SELECT windowstream.sync() \gset

INSERT INTO events VALUES (1, t(25), 'a', 1);
INSERT INTO events VALUES (2, t(5), 'a', 1, 'a note', 'other');
INSERT INTO events VALUES (3, NULL, 'a', 1), (4, 'infinity', 'a', 1), (5, '-infinity', 'a', 1);
INSERT INTO events VALUES (6, '2999-01-01', 'a', 1);
INSERT INTO events VALUES (7, t(21), 'a', 2), (8, t(22), 'a', 0), (9, t(23), 'a', 4);
-- A key that is too long to index, and does not compress.
INSERT INTO events SELECT 10, t(24), string_agg(md5(i::text), ''), 1 FROM generate_series(1, 400) i;
SELECT windowstream.sync() \gset

SELECT source_row->'id' AS id, reason, event_time, s(watermark) AS watermark,
       quarantined_at BETWEEN now() - interval '1 hour' AND now() AS stamped, reconciled_at
FROM v_quarantine ORDER BY 1;
SELECT detail LIKE '%division by zero%' AS has_message FROM v_quarantine WHERE source_row->'id' = '8';

-- None of them was counted in part, or moved the watermark.
SELECT span(window_start, window_end), k, n, total FROM v_live;
SELECT state, s(watermark), rows_read, rows_quarantined
FROM windowstream.stats WHERE view_name = 'v'::regclass;

SELECT source_row FROM v_quarantine WHERE reason = 'late'
UNION ALL SELECT source_row FROM with_note_quarantine WHERE reason = 'late'
UNION ALL SELECT source_row FROM with_all_quarantine WHERE reason = 'late';

-- Errors in the time, the filter, a key and an argument, scattered through a large transaction.
CREATE TABLE raw (id int PRIMARY KEY, doc jsonb);
SELECT windowstream.create_view('parsed', $$
    SELECT (doc->>'k')::int AS k, count(*) AS n, sum((doc->>'v')::int) AS total FROM raw
    WHERE (doc->>'keep')::boolean
    GROUP BY 1, windowstream.hop((doc->>'at')::timestamptz, '5 s', '10 s') $$);
INSERT INTO raw
SELECT i, jsonb_build_object('at', t(i / 100), 'keep', true, 'k', i % 3, 'v', i) ||
          CASE WHEN i % 250 < 2 THEN jsonb_build_object(('{at,keep,k,v}'::text[])[1 + i / 250 % 4], '?')
               ELSE '{}' END
FROM generate_series(1, 5000) i;
SELECT windowstream.sync() \gset
SELECT diff($$ SELECT (source_row->>'id')::int, reason FROM parsed_quarantine $$,
            $$ SELECT id, 'error' FROM raw WHERE id % 250 < 2 $$);
SELECT diff($$ SELECT window_start, k, n, total FROM parsed_live $$,
            $$ SELECT lower(w), id % 3, count(*), sum(id)
               FROM raw, windowstream.hop(t(id / 100), '5 s', '10 s') w
               WHERE id % 250 >= 2 GROUP BY 1, 2 $$);

-- Values that jsonb refuses are kept as strings, beside the row's other values.
CREATE TABLE documents (id int PRIMARY KEY, ts timestamptz, doc json, docs json[]);
SELECT windowstream.create_view('filed', $$
    SELECT count(doc) AS n, count(docs) AS m FROM documents GROUP BY windowstream.tumble(ts, '1 s') $$);
INSERT INTO documents VALUES (1, NULL, '"\u0000"', '{1}'), (2, NULL, '1e1000000', NULL),
                             (3, NULL, '{"a": 1}', '{1e1000000}');
SELECT windowstream.sync() \gset
SELECT source_row, detail FROM filed_quarantine ORDER BY quarantine_id;

-- A transition function that raises: the row counts in none of the view's aggregates.
CREATE FUNCTION add_even(state int, x int) RETURNS int IMMUTABLE STRICT LANGUAGE plpgsql AS $$
BEGIN
    IF x % 2 = 1 THEN
        RAISE 'odd value %', x;
    END IF;
    RETURN state + x;
END $$;
CREATE AGGREGATE sum_even(int) (sfunc = add_even, stype = int, combinefunc = int4pl, initcond = '0');
CREATE TABLE numbers (ts timestamptz, k text, v int);
CALL create_view('evens', $$
    SELECT k, count(*) AS n, sum_even(v), max(v) FROM numbers
    GROUP BY k, windowstream.tumble(ts, '10 s') $$);

-- A final expression that raises: that window is quarantined with its key, and the rest fire.
CALL create_view('shares', $$
    SELECT k, 100 / sum(v) AS share FROM numbers GROUP BY k, windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
INSERT INTO numbers VALUES (t(0), 'good', 2), (t(1), 'good', 99), (t(2), 'good', -76),
                           (t(3), 'zero', 2), (t(4), 'zero', -2), (t(5), 'only odd', 1);
INSERT INTO numbers VALUES (t(10), 'next', 4);
SELECT windowstream.sync() \gset
SELECT k, n, sum_even, max FROM evens_live ORDER BY 1;
SELECT reason, source_row->'v' AS v, detail LIKE '%odd value%' AS has_message
FROM evens_quarantine ORDER BY 2;
SELECT k, share, is_partial FROM shares_live ORDER BY 1;
SELECT reason, source_row->>'k' AS k, detail LIKE '%division by zero%' AS has_message
FROM shares_quarantine;

-- A fast clock within max_future is counted, but leaves the watermark at the present.
CREATE TABLE clocks (ts timestamptz, wall timestamp);
SET TimeZone = 'Asia/Tokyo';
SELECT windowstream.create_view(name,
           format('SELECT count(*) AS n FROM clocks GROUP BY windowstream.tumble(%s, ''1 s'')', ts),
           watermark_delay => '0', allowed_lateness => '0', max_future => max_future)
FROM (VALUES ('guarded', 'ts', interval '1 hour'), ('roomy', 'ts', '1 day'), ('trusting', 'ts', NULL),
             ('in_tokyo', 'wall', '1 hour')) o(name, ts, max_future);
SELECT windowstream.sync() \gset
INSERT INTO clocks SELECT ts, ts FROM unnest(ARRAY[now() + '30 min', now() + '3 hours']) ts;
INSERT INTO clocks SELECT ts, ts FROM unnest(ARRAY[now() + '10 min']) ts;
SET TimeZone = 'UTC';
SELECT windowstream.sync() \gset
SELECT 'guarded' AS view, (SELECT sum(n) FROM guarded_live) AS counted,
       (SELECT count(*) FROM guarded) AS fired, (SELECT array_agg(reason) FROM guarded_quarantine)
UNION ALL
SELECT 'roomy', (SELECT sum(n) FROM roomy_live), (SELECT count(*) FROM roomy),
       (SELECT array_agg(reason) FROM roomy_quarantine)
UNION ALL
SELECT 'trusting', (SELECT sum(n) FROM trusting_live), (SELECT count(*) FROM trusting),
       (SELECT array_agg(reason) FROM trusting_quarantine)
UNION ALL
SELECT 'in_tokyo', (SELECT sum(n) FROM in_tokyo_live), (SELECT count(*) FROM in_tokyo),
       (SELECT array_agg(reason) FROM in_tokyo_quarantine);
SELECT watermark BETWEEN now() - interval '5 minutes' AND now() AS at_present
FROM windowstream.stats WHERE view_name = 'guarded'::regclass;

-- A time whose window would end beyond the last timestamp cannot stop a view.
INSERT INTO clocks VALUES ('294276-12-31 23:59:59.5');
SELECT windowstream.sync() \gset
SELECT count(*) FROM trusting_quarantine WHERE event_time > '294276-01-01' OR reason = 'error';

-- Nor can a session that a long gap would stretch past it.
CREATE TABLE far (ts timestamptz, gap interval);
SELECT windowstream.create_view('far_visits', $$
    SELECT count(*) AS n FROM far GROUP BY windowstream.session(ts, gap) $$, max_future => NULL) \gset
SELECT windowstream.sync() \gset
INSERT INTO far VALUES ('294276-01-01', '1 hour');
INSERT INTO far VALUES ('294276-01-01', '100000 days');
SELECT windowstream.sync() \gset
SELECT n, window_end - window_start AS length, (SELECT reason FROM far_visits_quarantine) FROM far_visits_live;

-- An error that blames no row fails the view, even one that usually passes, and costs no row.
CREATE TABLE switch AS SELECT true AS broken;
CREATE FUNCTION fickle(v int) RETURNS int STABLE LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT broken FROM quarantine.switch) THEN
        RAISE serialization_failure USING MESSAGE = 'try again';
    END IF;
    RETURN v;
END $$;
CREATE TABLE tries (ts timestamptz, v int);
INSERT INTO tries VALUES (t(0), 7);
CALL create_view('retried', $$ SELECT sum(fickle(v)) FROM tries GROUP BY windowstream.tumble(ts, '1 s') $$);
SELECT error_text($$ SELECT windowstream.sync('retried') $$) LIKE '%try again%' AS has_cause;
UPDATE switch SET broken = false;
SELECT windowstream.sync('retried') \gset
SELECT sum, (SELECT count(*) FROM retried_quarantine) AS quarantined FROM retried_live;

CALL test.leave();
