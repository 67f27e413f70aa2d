-- partition_every: which partitions a view adds, and that its results are the same with them.
CALL test.enter('partitions');

CREATE TABLE events (id int PRIMARY KEY, ts timestamptz NOT NULL, k text, x int);
CREATE INDEX ON events (ts);
CREATE FUNCTION add_events(first int, last int) RETURNS void LANGUAGE sql AS $$
    INSERT INTO events SELECT i, t(i), nullif('k' || pick(i, 1, 4), 'k0'), pick(i, 2, 100)
    FROM generate_series(first, last) i $$;

-- Each view has a twin without partitions. In a query, "@" marks the name of a parent.
CREATE TABLE twins (name text);
CREATE PROCEDURE create_twins(name text, query text, options text DEFAULT '',
                              every interval DEFAULT '1 min') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT windowstream.create_view(%L, %L, partition_every => %L %s)',
                   name, replace(query, '@', ''), every, options);
    EXECUTE format('SELECT windowstream.create_view(%L, %L %s)',
                   name || '_plain', replace(query, '@', '_plain'), options);
    INSERT INTO twins VALUES (name);
END $$;
CREATE FUNCTION rows_of(relation text) RETURNS text
RETURN format($$SELECT to_jsonb(r) - 'emitted_at' FROM %s r$$, relation);
CREATE VIEW twin_differences AS
SELECT name, diff(rows_of(name || suffix), rows_of(name || '_plain' || suffix))
FROM twins, unnest('{"",_live}'::text[]) suffix;

SELECT add_events(0, 199) \gset
\set late ', watermark_delay => ''0'', allowed_lateness => ''100 s'''
\set corrects ', watermark_delay => ''0'', allowed_lateness => ''0'', correct_within => ''1 h'''
CALL create_twins('tumbling', $$SELECT k, count(*) AS n, sum(x) FROM events
    GROUP BY k, tumble(ts, '10 s')$$, :'late' || ', emit_every_rows => 1');
CALL create_twins('hopping', $$SELECT k, count(*) AS n FROM events
    GROUP BY k, hop(ts, '20 s', '150 s')$$, :'late');
CALL create_twins('cumulating', $$SELECT count(*) AS n FROM events
    GROUP BY cumulate(ts, '30 s', '150 s')$$, :'late');
CALL create_twins('top', $$SELECT k, sum(x) FROM events
    GROUP BY k, tumble(ts, '20 s') ORDER BY 2 DESC, 1 LIMIT 2$$, :'late');
CALL create_twins('rolled', $$SELECT k, count(*) FROM events
    GROUP BY ROLLUP (k), tumble(ts, '20 s') HAVING sum(x) % 3 > 0$$, :'corrects');
CALL create_twins('corrected', $$SELECT k, sum(x), max(x) FROM events
    GROUP BY k, tumble(ts, '10 s')$$, :'corrects');
CALL create_twins('child', $$SELECT k, sum(n) FROM tumbling@
    GROUP BY k, tumble(window_time, '30 s')$$);
SET client_min_messages = error;
CALL create_twins('hop_child', $$SELECT sum(n) FROM hopping@
    GROUP BY tumble(window_time, '40 s', start_offset => '10 s')$$);
SET client_min_messages = warning;
CALL create_twins('follower', $$SELECT k, sum(sum) FROM corrected@
    GROUP BY k, tumble(window_time, '30 s')$$);
SELECT windowstream.sync() \gset
TABLE twin_differences;
SELECT * FROM partitions_of('tumbling');

-- New rows, late rows, and changes across partitions that were added after the followers.
SELECT add_events(200, 599) \gset
SELECT windowstream.sync() \gset
INSERT INTO events SELECT 1000 + i, t(505 + i), 'late', 500 FROM generate_series(0, 80, 7) i;
UPDATE events SET x = x + 1000 WHERE id % 13 = 0;
UPDATE events SET ts = ts - interval '400 s' WHERE id % 17 = 0;
DELETE FROM events WHERE id BETWEEN 230 AND 310;
SELECT windowstream.sync() \gset
TABLE twin_differences;
SELECT compare('corrected_live', $$SELECT k, sum(x), max(x),
    w AS window_start, w + '10 s' AS window_end
    FROM events, date_bin('10 s', ts, t(0)) w GROUP BY k, w$$);

-- Repair writes to old partitions, and adds those that it needs.
SELECT count(*) > 0 AS differs FROM windowstream.verify('tumbling');
SELECT count(windowstream.reconcile((name || suffix)::regclass, force => true))
FROM unnest('{tumbling,hopping}'::text[]) name, unnest('{"",_plain}'::text[]) suffix;
SELECT count(*) FROM windowstream.verify('tumbling');
SELECT windowstream.sync() \gset
TABLE twin_differences;
SELECT min(bounds) FROM partitions_of('tumbling');

-- A query by window_start reads and locks only its partitions, through the live view too.
CREATE FUNCTION partitions_read(query text, OUT scanned text, OUT locked text)
LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    SELECT string_agg(DISTINCT name #>> '{}', ' ') INTO scanned
    FROM jsonb_path_query(plan, 'strict $.**?(@."Actual Loops" > 0)."Relation Name"', silent => true) name;
    SELECT count(*) INTO locked FROM pg_locks JOIN pg_inherits ON inhrelid = relation
    WHERE pid = pg_backend_pid() AND inhparent = 'tumbling'::regclass;
END $$;
SELECT * FROM partitions_read(
    'SELECT * FROM tumbling WHERE window_start >= t(60) AND window_start < t(180)');
SELECT * FROM partitions_read('SELECT * FROM tumbling_live WHERE window_start >= t(540)');
SELECT scanned FROM partitions_read($$SELECT * FROM tumbling_live
    WHERE window_start >= t(540) + (now() - now())$$);
SET plan_cache_mode = force_generic_plan;
PREPARE recent(timestamptz) AS SELECT * FROM tumbling_live WHERE window_start >= $1;
SELECT scanned FROM partitions_read('EXECUTE recent(t(480))');
RESET plan_cache_mode;
DEALLOCATE recent;
DROP TABLE events CASCADE;

-- Bounds follow the windows' clock, whatever the session's settings. Only those that are needed.
CREATE TABLE readings (ts timestamptz, local timestamp, day date);
INSERT INTO readings SELECT ts, ts, ts
FROM unnest('{1900-01-01 12:00+00, 2024-03-31 12:00+00, 2024-04-01 12:00+00}'::timestamptz[]) ts;
SET TimeZone = 'Asia/Kathmandu';
SET DateStyle = 'SQL, DMY';
SELECT count(windowstream.create_view(name, 'SELECT count(*) FROM readings GROUP BY ' || key,
                                      partition_every => every::interval))
FROM (VALUES ('by_day', $$tumble(ts, '1 hour', time_zone => 'Europe/Berlin')$$, '24 hours'),
             ('by_week', $$tumble(ts, '1 day')$$, '1 week'),
             ('by_month', $$date_trunc('day', ts)$$, '1 month'),
             ('by_quarter', $$date_trunc('hour', local)$$, '3 months'),
             ('by_year', 'day', '1 year'),
             ('by_hours', $$tumble(ts, '1 month')$$, '6 hours')) v(name, key, every);
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
SELECT windowstream.sync() \gset
SELECT partition_every, p.* FROM windowstream.views, partitions_of(view_name) p
ORDER BY view_name::text, bounds;
DROP TABLE readings CASCADE;

-- The ends of time.
CREATE TABLE extremes (ts timestamptz);
INSERT INTO extremes VALUES ('4700-01-01 BC'), ('0044-03-15 BC'), ('294270-01-01');
SELECT windowstream.create_view('ages', $$SELECT count(*) FROM extremes GROUP BY tumble(ts, '1 day')$$,
                                max_future => NULL, partition_every => '1000 years');
SELECT windowstream.sync(), windowstream.advance_watermark('ages', 'infinity') \gset
SELECT tableoid::regclass, window_start FROM ages ORDER BY 2;
SELECT * FROM partitions_of('ages');

-- Refusals.
SELECT error_text(format('SELECT windowstream.create_view(''v'', %L, partition_every => %L)',
                         'SELECT count(*) FROM extremes GROUP BY ' || key, every))
FROM (VALUES ($$session(ts, '1 min')$$, '1 day'), ('count_window(ts, 5)', '1 day'),
             ('global_window(ts, true)', '1 day'), ($$tumble(ts, '1 s')$$, '0'),
             ($$tumble(ts, '1 s')$$, '-1 day'), ($$tumble(ts, '1 s')$$, '1 month -1 day'),
             ($$tumble(ts, '1 s')$$, '1 month 1 day'), ($$tumble(ts, '1 s')$$, '1 ms'),
             ($$tumble(ts, '1 s')$$, '2000 years')) v(key, every);
SELECT windowstream.set_option('ages', 'partition_every', '1 day');

CALL test.leave();
