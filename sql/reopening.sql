-- Every error closes a view's engine. What it has learned, and its timers, must outlast that.
CALL test.enter('reopening');
SELECT windowstream.set_clock(t(1000)) \gset

-- A window that raises is fired by idleness: the quiet time before the error still counts.
CREATE TABLE events (ts timestamptz, k text, x int);
SELECT windowstream.create_view('idle', $$
    SELECT k, 100 / sum(x) AS r FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0', idle_timeout => '35 s') \gset
INSERT INTO events VALUES (t(1), 'good', 1), (t(2), 'bad', 0);
SELECT windowstream.sync() \gset
SELECT windowstream.set_clock(t(1035)) \gset
CALL wait_for('EXISTS (TABLE idle)');
SELECT k, r FROM idle;
SELECT source_row->>'k' AS k, detail FROM idle_quarantine;
SELECT windowstream.drop_view('idle') \gset

-- So does the quiet time before a failure, but not the time for which the view was failing.
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
SELECT windowstream.create_view('failing', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0', idle_timeout => '35 s') \gset
CREATE TRIGGER refuse BEFORE INSERT ON failing FOR EACH ROW EXECUTE FUNCTION refuse();
SELECT windowstream.sync() \gset
SELECT windowstream.set_clock(t(1075)) \gset
CALL wait_for($$ (SELECT state = 'failed' FROM windowstream.stats) $$);
SELECT windowstream.set_clock(t(2000)) \gset
DROP TRIGGER refuse ON failing;
CALL wait_for('EXISTS (TABLE failing)');
SELECT s(watermark) AS watermark FROM windowstream.stats;
SELECT windowstream.drop_view('failing') \gset

-- Quiet time is saved on the way to the timeout, so a pause does not lose it.
SELECT windowstream.create_view('paused', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0', idle_timeout => '80 s') \gset
SELECT windowstream.sync() \gset
SELECT generation FROM windowstream.progress \gset
SELECT windowstream.set_clock(t(2070)) \gset
CALL wait_for('(SELECT generation <> ' || :generation || ' FROM windowstream.progress)');
SELECT windowstream.pause('paused'), windowstream.resume('paused') \gset
SELECT windowstream.sync(), windowstream.set_clock(t(2080)), windowstream.sync() \gset
SELECT count FROM paused;
SELECT windowstream.drop_view('paused') \gset

-- Only a new worker has the settings of ALTER DATABASE, so the worker makes way for one.
CREATE FUNCTION factor(x int) RETURNS int IMMUTABLE LANGUAGE plpgsql
    AS $$ BEGIN RETURN x * coalesce(current_setting('app.factor', true), '1')::int; END $$;
SELECT windowstream.create_view('scaled', $$
    SELECT sum(factor(x)) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
SELECT windowstream.sync() \gset
ALTER DATABASE :"DBNAME" SET app.factor = 100;
INSERT INTO events VALUES (t(3), 'good', 1);
SELECT windowstream.sync() \gset
SELECT sum FROM scaled_live;
ALTER DATABASE :"DBNAME" RESET app.factor;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
