-- idle_timeout and watermark_by. Each passage of time is seen by the worker before and after.
CALL test.enter('idleness');
SELECT windowstream.set_clock(t(1000)) \gset

CREATE TABLE events (ts timestamptz, device text);
CREATE FUNCTION at_clock(seconds numeric) RETURNS TABLE (watermark numeric, fired bigint, late bigint)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync(), windowstream.set_clock(t(seconds)), windowstream.sync();
    RETURN QUERY SELECT s(v.watermark), (SELECT count(*) FROM v), rows_quarantined
                 FROM windowstream.stats v;
END $$;
\set query 'SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, ''10 s'')'
SELECT windowstream.create_view('v', :'query', watermark_delay => '2 s', allowed_lateness => '0',
                                idle_timeout => '5 s');

-- Before the first row there is no event time to move on.
SELECT * FROM at_clock(1100);

-- After the timeout, the newest event time moves on by all of the quiet time.
INSERT INTO events VALUES (t(3));
SELECT * FROM at_clock(1104.999999);
SELECT * FROM at_clock(1105);
SELECT * FROM at_clock(1108.999999);
SELECT * FROM at_clock(1109);

-- A row starts the timeout again.
INSERT INTO events VALUES (t(13));
SELECT * FROM at_clock(1113);

-- Time spent paused is not idle, whether or not rows wait.
SELECT windowstream.pause('v') \gset
SELECT windowstream.set_clock(t(1200)) \gset
SELECT windowstream.resume('v') \gset
SELECT * FROM at_clock(1200);

-- Nor is time for which the worker is blocked while rows wait.
SELECT windowstream.set_fail_point('batch.rows_read', 'wait') \gset
INSERT INTO events VALUES (t(14));
CALL wait_for($$ EXISTS (SELECT FROM pg_stat_activity JOIN windowstream.stats USING (pid)
                         WHERE wait_event = 'Extension' AND xact_start IS NOT NULL) $$);
INSERT INTO events VALUES (t(15));
SELECT windowstream.set_clock(t(1300)), windowstream.set_fail_point('batch.rows_read', 'none') \gset
SELECT * FROM at_clock(1300);

-- Nor is time for which it waits for a lock.
BEGIN;
LOCK v;
INSERT INTO events VALUES (t(16));
SELECT windowstream.set_clock(t(1400)) \gset
COMMIT;
SELECT * FROM at_clock(1400);
SELECT span(window_start, window_end), count, is_partial FROM v_live ORDER BY 1;

-- The newest event time never passes the clock.
INSERT INTO events VALUES (t(1400));
SELECT * FROM at_clock(1400);
SELECT windowstream.set_clock(t(1390)) \gset
SELECT * FROM at_clock(1405);

-- The option can be turned off and on while the view runs.
SELECT windowstream.set_option('v', 'idle_timeout', NULL) \gset
SELECT * FROM at_clock(1500);
SELECT windowstream.set_option('v', 'idle_timeout', '1 s') \gset
SELECT * FROM at_clock(1520);
SELECT windowstream.drop_view('v') \gset

-- With watermark_by, a fast device does not make a slow one late. NULL is a value too.
TRUNCATE events;
SELECT windowstream.create_view('v', :'query', watermark_delay => '0', allowed_lateness => '0',
                                idle_timeout => '5 s', watermark_by => 'device');
SELECT windowstream.sync() \gset
INSERT INTO events VALUES (t(1), 'slow'), (t(2), NULL), (t(3), 'fast');
INSERT INTO events VALUES (t(95), 'fast');
INSERT INTO events VALUES (t(12), 'slow');
SELECT * FROM at_clock(1523);

-- Each value falls idle by itself, and the view follows the lowest of the rest.
INSERT INTO events VALUES (t(13), 'slow'), (t(96), 'fast');
SELECT * FROM at_clock(1525);
INSERT INTO events VALUES (t(97), 'fast');
SELECT * FROM at_clock(1528);

-- One that comes back holds the watermark again, but cannot move it back.
INSERT INTO events VALUES (t(14), 'slow');
INSERT INTO events VALUES (t(105), 'fast');
SELECT * FROM at_clock(1529);

-- When all are idle, the newest time of any moves on with the clock.
SELECT * FROM at_clock(1538);
SELECT span(window_start, window_end), count, is_final FROM v_live ORDER BY 1;
SELECT windowstream.drop_view('v') \gset

-- A timestamp is compared with the clock in the zone of create_view.
CREATE TABLE local_events (ts timestamp);
SET TimeZone = 'Asia/Tokyo';
SELECT windowstream.create_view('v', replace(:'query', 'events', 'local_events'),
                                watermark_delay => '0', idle_timeout => '5 s');
INSERT INTO local_events VALUES (t(1538));
SET TimeZone = 'UTC';
SELECT fired FROM at_clock(1550);
SELECT window_start, window_end FROM v;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
