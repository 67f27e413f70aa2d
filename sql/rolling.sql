-- Rolling windows: one for each time at which a key has a row.
CALL test.enter('rolling');

CREATE TABLE events (id serial PRIMARY KEY, ts timestamptz, k int DEFAULT 1, v int DEFAULT 1);
CREATE PROCEDURE send(VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events (ts) SELECT t(unnest(seconds));
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CALL create_view('v', $$ SELECT count(*) AS n FROM events GROUP BY rolling(ts, '10 s') $$,
                 delay => '2 s', lateness => '5 s');
CREATE VIEW progress AS
SELECT span(window_start, window_end), l.n, v.n AS written, l.is_partial, is_final
FROM v_live l FULL JOIN v USING (window_start, window_end) ORDER BY 1;
CREATE VIEW entries AS SELECT reason, s(event_time) FROM v_quarantine ORDER BY quarantine_id;

-- Both ends count, equal times share a window, and it fires once the watermark has passed its row.
CALL send(0, 10, 10, 10.000001, 12);
TABLE progress;
CALL send(12.000001);
TABLE progress;

-- A row behind the watermark gets a window, and revises the later ones.
CALL send(6);
TABLE progress;

-- If its own window has closed it gets none. It is late once no window that could hold it is left.
CALL send(17);
CALL send(9.999999, 0, -0.000001);
TABLE progress;
TABLE entries;

-- Reconciling gives such rows their windows.
SELECT windowstream.advance_watermark('v', t(100)) \gset
SELECT open_keys FROM windowstream.stats;
SELECT count(*) FROM windowstream.verify('v');
SELECT windowstream.reconcile('v');
SELECT * FROM diff('SELECT window_time, n FROM v', $$
    SELECT DISTINCT ts, count(*) OVER (ORDER BY ts RANGE '10 s' PRECEDING) FROM events $$);
SELECT count(*) FROM v_quarantine WHERE reconciled_at IS NULL;

-- A late row's window is not made from a table that has lost the rows before it.
CALL send(21);
DELETE FROM events WHERE ts < t(15);
SELECT error_text($$ SELECT windowstream.reconcile('v', t(11)) $$);
DROP VIEW progress, entries;
SELECT windowstream.drop_view('v') \gset
DELETE FROM definitions;
TRUNCATE events;

-- Long windows of every kind of aggregate, with rows in any order, fired, early and live.
CREATE AGGREGATE bits(int) (SFUNC = int4or, STYPE = int, COMBINEFUNC = int4or);
CREATE TABLE lists (name, aggregates) AS VALUES
    ('native', 'count(*), sum(v), min(v), max(v), avg(v * 0.5), var_pop(v::float8)'),
    ('running', 'bits(v), max(v::text), sum(v * interval ''1 s'')'),
    ('series', 'windowstream.increase(v, ts), windowstream.time_weighted_avg(v, ts),
                windowstream.increase(v::bigint, t(v % 7)) AS by_other_time, windowstream.first(v, ts)'),
    ('collected', 'count(DISTINCT v), percentile_disc(0.5) WITHIN GROUP (ORDER BY v)');
INSERT INTO definitions
SELECT windowstream.create_view(name || '_' || mode, query, watermark_delay => '5 s',
                                allowed_lateness => '1 min', emit_every => emit_every::interval), query
FROM lists, (VALUES ('fired', NULL), ('early', '1 ms')) m(mode, emit_every),
     format('SELECT k, %s FROM events GROUP BY k, windowstream.rolling(ts, ''30 s'')', aggregates) query;
SELECT windowstream.sync() \gset
DO $$
BEGIN
    FOR batch IN 0..39 LOOP
        INSERT INTO events (ts, k, v)
        SELECT t(i / 4.0 - pick(i, 1, CASE WHEN i % 50 = 0 THEN 40 ELSE 4 END)), nullif(i % 3, 0),
               nullif(pick(i, 2, 500), 0)
        FROM generate_series(batch * 15, batch * 15 + 14) i;
        COMMIT;
        IF batch % 4 = 0 THEN
            PERFORM windowstream.sync();
        END IF;
    END LOOP;
END $$;
SELECT * FROM differences();
SELECT windowstream.flush('native_early') \gset
SELECT * FROM compare('native_early',
                      batch_query((SELECT query FROM definitions WHERE view = 'native_early'::regclass)));
SELECT * FROM differences(finish => true);

-- An early result must leave no open row among the states that are kept combined.
CREATE TABLE early (ts timestamptz);
SELECT windowstream.create_view('flushed', $$
    SELECT count(*) FROM early GROUP BY rolling(ts, '1 min') $$, watermark_delay => '0');
INSERT INTO early SELECT t(i) FROM generate_series(1, 20) i;
SELECT windowstream.flush('flushed') \gset
INSERT INTO early VALUES (t(20)), (t(21));
SELECT windowstream.flush('flushed') \gset
SELECT s(window_time), count, is_partial FROM flushed WHERE window_time >= t(19) ORDER BY 1;

-- One transaction may bring a key's rows in any order, here with many equal times.
CREATE TABLE shuffled (ts timestamptz, k int, v int);
SELECT windowstream.create_view('any_order', $$
    SELECT k, count(*), sum(v) FROM shuffled GROUP BY k, rolling(ts, '1000 s') $$);
SELECT windowstream.sync() \gset
INSERT INTO shuffled SELECT t(pick(i, 4, 4000)), i % 2, i FROM generate_series(1, 10000) i;
SELECT windowstream.advance_watermark('any_order', 'infinity') \gset
SELECT * FROM diff('SELECT window_time, k, count, sum FROM any_order', $$
    SELECT DISTINCT ts, k, count(*) OVER w, sum(v) OVER w FROM shuffled
    WINDOW w AS (PARTITION BY k ORDER BY ts RANGE '1000 s' PRECEDING) $$);

-- Days follow the view's clock, as in timestamptz - interval, and hours do not.
CREATE TABLE ticks (ts timestamptz);
INSERT INTO ticks
SELECT day + i * interval '10 min' + pick(i, 3, 3) * interval '1 us' - interval '1 us'
FROM unnest('{2024-03-08, 2024-04-05, 2024-11-01, 2011-12-28}'::timestamptz[]) day,
     generate_series(0, 5 * 144) i;
CREATE INDEX ON ticks (ts);
CREATE FUNCTION by_subtraction(view regclass, size interval) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT windowstream.advance_watermark(view, 'infinity');
    SELECT diff(format('SELECT window_start, window_time, n FROM %s', view), format($q$
        SELECT ts - %1$L::interval, ts,
               (SELECT count(*) FROM ticks WHERE ts BETWEEN own.ts - %1$L::interval AND own.ts)
        FROM ticks own $q$, size));
$$;
SELECT count(windowstream.create_view(name, format(
           'SELECT count(*) AS n FROM ticks GROUP BY rolling(ts, %L)', size), time_zone => zone))
FROM (VALUES ('new_york', '1 day', 'America/New_York'), ('hours', '24 hours', 'America/New_York'),
             ('lord_howe', '1 day 5 min', 'Australia/Lord_Howe'), ('samoa', '1 day', 'Pacific/Apia'))
     v(name, size, zone);
SET TimeZone = 'America/New_York';
SELECT by_subtraction('new_york', '1 day');
SELECT by_subtraction('hours', '24 hours');
SET TimeZone = 'Australia/Lord_Howe';
SELECT by_subtraction('lord_howe', '1 day 5 min');
SET TimeZone = 'Pacific/Apia';
SELECT by_subtraction('samoa', '1 day');
SET TimeZone = 'UTC';
SELECT count(*) FROM windowstream.verify('new_york', '2024-03-10 06:30Z', '2024-11-03 06:00Z');

-- Times without a zone, and the bounds by name.
CREATE TABLE days (day date);
INSERT INTO days VALUES ('2024-01-01'), ('2024-01-01'), ('2024-01-08'), ('2024-01-09');
SELECT windowstream.create_view('weekly', $$
    SELECT window_time::date AS day, count(*) FROM days GROUP BY rolling(size => '1 week', ts => day) $$);
SELECT windowstream.sync() \gset
SELECT window_start, window_end, day, count FROM weekly_live ORDER BY 1;

-- A large value is not copied for each of the windows that will hold it.
CREATE TABLE posts (ts timestamptz, body text);
INSERT INTO posts SELECT t(i), repeat('x', CASE WHEN i BETWEEN 805 AND 812 THEN 100000 ELSE i % 7 END)
FROM generate_series(1, 1000) i;
SELECT windowstream.create_view('lengths', $$
    SELECT length(last(body, ts)), count(*) FROM posts GROUP BY rolling(ts, '800 s') $$);
SELECT windowstream.sync('lengths') \gset
SELECT state_bytes < 4e6 AS is_small FROM windowstream.stats WHERE view_name = 'lengths'::regclass;
SELECT * FROM diff('SELECT window_time, length, count FROM lengths_live', $$
    SELECT ts, length(body), count(*) OVER (ORDER BY ts RANGE '800 s' PRECEDING) FROM posts $$);

-- What it refuses.
SELECT error_text(format('SELECT windowstream.create_view(''refused'', %L %s)',
                         'SELECT k, count(*) FROM events GROUP BY k, ' || rest, options))
FROM (VALUES ('rolling(ts, ''1 month'')', ''), ('rolling(ts, ''0'')', ''), ('rolling(ts, NULL)', ''),
             ('rolling(ts, v * interval ''1 s'')', ''),
             ('rolling(ts, ''1 day -1 hour'')', ', time_zone => ''Europe/Paris'''),
             ('rolling(ts, ''1 s'') ORDER BY 2 LIMIT 1', ''),
             ('rolling(ts, ''1 s'')', ', emit_every_rows => 1')) r(rest, options);
SELECT error_text($$ SELECT windowstream.rolling(now(), '1 s') $$);
SELECT error_text($$ SELECT windowstream.windows('weekly', t(0), t(1)) $$);

CALL test.leave();
