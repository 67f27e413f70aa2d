-- One key with more panes than its record holds, which arrive in any order and then change.
CALL test.enter('many_panes');
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k int, v int);
CREATE PROCEDURE watch(name text, windows text) LANGUAGE sql AS $$
    SELECT windowstream.create_view(name,
        format('SELECT k, count(*), max(v), array_agg(id ORDER BY id) AS ids
                FROM events GROUP BY k, windowstream.%s', windows),
        watermark_delay => '0', allowed_lateness => '1 day', emit_every => '1 ms')
$$;
CALL watch('hopping', $$hop(ts, '8 s', '16 s')$$);
CALL watch('visits', $$session(ts, '1 s')$$);
CALL watch('tumbling', $$tumble(ts, '1 s')$$);
CALL watch('rolling', $$rolling(ts, '5 s')$$);
SELECT windowstream.create_view('ranked', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '1 s') ORDER BY count(*) DESC LIMIT 1
$$, watermark_delay => '0', allowed_lateness => '1 day');

-- differences() would take too long over so many sessions.
CREATE VIEW sessions AS
SELECT min(ts) AS window_start, max(ts) + '1 s' AS window_end, k, count(*), max(v),
       array_agg(id ORDER BY id) AS ids
FROM (SELECT *, count(*) FILTER (WHERE opens) OVER (PARTITION BY k ORDER BY ts) AS number
      FROM (SELECT *, ts - lag(ts) OVER (PARTITION BY k ORDER BY ts) > '1 s' AS opens FROM events) e) e
GROUP BY k, number;

-- Oldest first, newest first and at random. The last key's rows also join sessions.
INSERT INTO events
SELECT i, t(i * 4), 1, i FROM generate_series(1, 1500) i UNION ALL
SELECT 10000 + i, t(6000 - i * 4), 2, i FROM generate_series(1, 1500) i UNION ALL
SELECT 20000 + i, t(pick(i, 1, 6000)), 3, i FROM generate_series(1, 2500) i;
SELECT count(windowstream.flush(view_name)) FROM windowstream.views;

-- Late rows far apart revise their own windows, and none between them. The test spoils the results,
-- to see which are written again.
CREATE FUNCTION put_right(view regclass, OUT windows bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count(*) FROM %s WHERE count >= 0 AND NOT is_partial', view) INTO windows;
END $$;
SELECT format('UPDATE %s SET count = -count', view_name) FROM windowstream.views ORDER BY 1 \gexec
INSERT INTO events VALUES (30001, t(4), 1, 0), (30002, t(5000), 1, 0), (30003, t(2002), 1, 0);
SELECT windowstream.sync();
SELECT view_name::text COLLATE "C", put_right(view_name) FROM windowstream.views ORDER BY 1;
SELECT format('UPDATE %s SET count = abs(count)', view_name) FROM windowstream.views ORDER BY 1 \gexec

-- The state is loaded from the checkpoint, half of the windows close, and others are revised.
SELECT count(windowstream.set_option(view_name, 'allowed_lateness', '50 min')) FROM windowstream.views;
INSERT INTO events SELECT 40000 + i, t(3100 + pick(i, 2, 3000)), 1 + i % 3, i FROM generate_series(1, 300) i;
SELECT windowstream.sync();
SELECT compare('visits_live', 'TABLE sessions');
SELECT compare(name::regclass, batch_query(format(
    'SELECT k, count(*), max(v), array_agg(id ORDER BY id) AS ids FROM events GROUP BY k, windowstream.%s', w)))
FROM (VALUES ('hopping_live', $$hop(ts, '8 s', '16 s')$$), ('tumbling_live', $$tumble(ts, '1 s')$$)) v(name, w);
SELECT count(windowstream.drop_view(view_name)) FROM windowstream.views;
TRUNCATE events;

-- Correcting a session saves the sessions of its period, and not all of the key's.
SELECT windowstream.create_view('corrected', $$
    SELECT k, count(*), max(v), array_agg(id ORDER BY id) AS ids FROM events
    GROUP BY k, windowstream.session(ts, '1 s', split_every => '1 minute')
$$, allowed_lateness => '1 day', correct_within => '2 days');
INSERT INTO events SELECT i, t(i * 4), 1, i FROM generate_series(1, 1500) i;
SELECT windowstream.sync();
SELECT sum(length(data)) AS saved FROM windowstream.checkpoints \gset
DELETE FROM events WHERE id = 100;
SELECT windowstream.sync();
SELECT sum(length(data)) - :saved BETWEEN 1 AND :saved / 20 AS saves_little FROM windowstream.checkpoints;

-- A load does not bring the deleted session back.
SELECT windowstream.set_option('corrected', 'allowed_lateness', '23 hours');
INSERT INTO events VALUES (2000, t(400.5), 1, 0);
SELECT windowstream.sync();
SELECT compare('corrected_live', 'TABLE sessions');
CALL test.leave();
