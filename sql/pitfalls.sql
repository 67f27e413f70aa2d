-- Faults that other stream processors have shipped. The ones that need a second session or a
-- restart are in test/specs and test/t.
CALL test.enter('pitfalls');

CREATE TABLE events (ts timestamptz, k text, v int);
CREATE PROCEDURE start(query text, lateness interval DEFAULT '0') LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM windowstream.stats;
    DELETE FROM definitions;
    TRUNCATE events;
    CALL create_view('v', query, lateness => lateness);
    COMMIT;
    PERFORM windowstream.sync();
END $$;

-- Both passes through 02:00-03:00 in Berlin get six windows.
CALL start($$ SELECT count(*) FROM events
              GROUP BY windowstream.tumble(ts, '10 minutes', time_zone => 'Europe/Berlin') $$);
INSERT INTO events SELECT generate_series(timestamptz '2024-10-27 00:00', '2024-10-27 02:00', '1 minute');
SELECT windowstream.sync() \gset
SET TimeZone = 'Europe/Berlin';
SELECT window_start, window_end, count FROM v ORDER BY 1;
SET TimeZone = 'UTC';

-- The first of January is in January.
CALL start($$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 month') $$);
INSERT INTO events VALUES ('2021-01-01');
SELECT windowstream.sync() \gset
SELECT window_start, window_end FROM v_live;

-- Times before PostgreSQL's epoch round down.
CALL start($$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 second') $$);
INSERT INTO events VALUES ('1999-12-31 23:59:59.5');
SELECT windowstream.sync() \gset
SELECT window_start, window_end FROM v_live;

-- With an offset, the stream and the backfill cut at the same boundaries.
CALL start($$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s', '3 s') $$);
INSERT INTO events SELECT t(generate_series(0, 24));
CALL create_view('backfilled', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s', '3 s') $$);
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), v.count AS streamed, b.count AS backfilled
FROM v FULL JOIN backfilled b USING (window_start, window_end) ORDER BY 1;

-- A NULL key in two transactions and in a revision is one row.
CALL start($$ SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$, '1 minute');
INSERT INTO events VALUES (t(1));
INSERT INTO events VALUES (t(2)), (t(10));
SELECT windowstream.sync() \gset
INSERT INTO events VALUES (t(3));
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), k IS NULL AS null_key, count FROM v;

-- A filtered sum is NULL again once its last slice has left the hop.
CALL start($$ SELECT sum(v) FILTER (WHERE k = 'x') FROM events
              GROUP BY windowstream.hop(ts, '10 s', '20 s') $$);
INSERT INTO events VALUES (t(0), 'x', 5), (t(10), 'y', 1), (t(20), 'y', 1), (t(30), 'y', 1);
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), sum, sum IS NULL AS is_null FROM v ORDER BY 1;

-- An earlier row moves a fired session's start, and the old row goes.
CALL start($$ SELECT count(*) FROM events GROUP BY windowstream.session(ts, '10 s') $$, '1 minute');
INSERT INTO events VALUES (t(10)), (t(30));
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), count FROM v;
INSERT INTO events VALUES (t(5));
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), count FROM v;

-- A device that is a day fast does not make the others late.
CALL start($$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 minute') $$);
INSERT INTO events VALUES (now() + interval '1 day');
INSERT INTO events SELECT now() FROM generate_series(1, 10);
SELECT windowstream.sync() \gset
SELECT sum(count) AS counted, (SELECT array_agg(reason) FROM v_quarantine) AS quarantined FROM v_live;

-- One row divides by zero, and the view goes on.
CALL start($$ SELECT count(*), sum(10 / v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
INSERT INTO events VALUES (t(1), 'a', 1), (t(2), 'a', 0), (t(3), 'a', 2);
INSERT INTO events VALUES (t(10), 'a', 1);
SELECT windowstream.sync() \gset
SELECT count, sum, (SELECT array_agg(reason) FROM v_quarantine) AS quarantined FROM v;

-- A disabled capture trigger fails the view, naming the remedy, and inserts still succeed.
ALTER TABLE events DISABLE TRIGGER ALL;
INSERT INTO events VALUES (t(11), 'a', 1);
SELECT error_text('SELECT windowstream.sync()') ~* 'enable' AS names_remedy;

CALL test.leave();
