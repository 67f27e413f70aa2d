-- stats, stats_history, diagnose and advise, under a clock that the test sets.
CALL test.enter('monitoring');
SELECT windowstream.set_clock(t(30)) \gset

CREATE TABLE events (ts timestamptz, k text, v int DEFAULT 1);
CREATE PROCEDURE send(key text, VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(unnest(seconds)), key;
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE FUNCTION topics(view regclass) RETURNS text[]
RETURN ARRAY(SELECT severity || ' ' || topic FROM windowstream.diagnose(view));
CREATE PROCEDURE start_over() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM (
        SELECT view_name FROM windowstream.views ORDER BY view_name DESC) children_first;
    TRUNCATE events, definitions;
END $$;

CALL create_view('v', $$
    SELECT k, sum(10 / v) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$, '2 s');
SELECT windowstream.sync() \gset
\x on
SELECT * FROM windowstream.diagnose('v');

-- Why has the window not fired?
CALL send('a', 1, 15);
SELECT s(watermark) AS watermark, s(closed_until) AS closed_until, s(newest_event_time) AS newest,
       s(next_firing_waits_for) AS waits_for, watermark_lag, lag, queued_rows, open_keys
FROM windowstream.stats;
SELECT * FROM windowstream.diagnose('v');
BEGIN;
SELECT windowstream.set_option('v', 'idle_timeout', '1 day') \gset
SELECT remedy FROM windowstream.diagnose('v') WHERE topic = 'waiting';
ROLLBACK;

-- Each reason for quarantine is counted, and explained.
SELECT windowstream.set_clock(t(70)) \gset
INSERT INTO events VALUES (t(2), 'a', 1), (t(3), 'a', 1), (NULL, 'a', 1), (t(16), 'a', 0),
                          (to_timestamp(1704067200000), 'a', 1);
SELECT windowstream.sync() \gset
SELECT rows_quarantined, rows_late, rows_partly_late, rows_future, rows_invalid_time, rows_no_match,
       rows_error
FROM windowstream.stats;
SELECT topic, finding, remedy FROM windowstream.diagnose('v') WHERE severity = 'warning';
\x off

-- The history has a row for each minute with work, and keeps a day.
SELECT windowstream.set_clock(t(100)) \gset
CALL send('a', 17);
SELECT windowstream.set_clock(t(300)) \gset
SELECT windowstream.sync() \gset
CREATE VIEW history AS
SELECT s(minute) AS minute, rows_read, rows_quarantined, round(late_ratio::numeric, 2) AS late_ratio,
       watermark_lag, state_bytes > 0 AS has_state
FROM windowstream.stats_history ORDER BY 1;
TABLE history;
SELECT windowstream.set_clock(t(86400)) \gset
SELECT topics('v');
CALL send('a', 18);
TABLE history;
DROP VIEW history;

-- A paused view's backlog grows.
SELECT windowstream.pause('v') \gset
INSERT INTO events VALUES (t(19), 'a'), (t(19), 'b');
SELECT windowstream.set_clock(t(86500)) \gset
SELECT state, queued_rows, lag FROM windowstream.stats;
SELECT topic, finding, remedy FROM windowstream.diagnose('v') WHERE topic <> 'waiting';
SELECT windowstream.resume('v') \gset
SELECT windowstream.advance_watermark('v', t(100)) \gset
SELECT topics('v');
SELECT windowstream.advance_watermark('v', 'infinity') \gset
SELECT topics('v'), watermark, watermark_lag, next_firing_waits_for FROM windowstream.stats;
CALL start_over();
SELECT count(*) AS samples_left FROM windowstream.history;

-- One value of watermark_by holds the watermark. Only the owner learns which, or an error's text.
CREATE ROLE regress_ws_monitor IN ROLE pg_monitor;
CREATE ROLE regress_ws_stranger;
GRANT USAGE ON SCHEMA monitoring TO PUBLIC;
SELECT windowstream.create_view('v', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', watermark_by => 'k', idle_timeout => '1 hour');
CALL send('slow', 1);
CALL send('fast', 50);
SELECT holding_value FROM windowstream.stats;
SELECT severity, finding FROM windowstream.diagnose('v');
ALTER TABLE events DISABLE TRIGGER ALL;
SELECT is_refused('SELECT windowstream.sync()') AS fails;
SELECT finding LIKE '%trigger%' AS has_cause, remedy LIKE '%repair_capture%' AS has_remedy
FROM windowstream.diagnose('v') WHERE topic = 'failed';
SET ROLE regress_ws_monitor;
SELECT state, rows_read, holding_value, last_error, last_error_hint FROM windowstream.stats;
SELECT sum(rows_read) AS rows_read FROM windowstream.stats_history;
SELECT finding FROM windowstream.diagnose('v');
SELECT max FROM windowstream.advise('v');
SET ROLE regress_ws_stranger;
SELECT (SELECT count(*) FROM windowstream.stats) AS stats,
       (SELECT count(*) FROM windowstream.stats_history) AS history,
       windowstream.next_firing('v'), outcome('TABLE windowstream.history') AS samples,
       outcome($$ SELECT windowstream.diagnose('v') $$) AS diagnose,
       outcome($$ SELECT windowstream.advise('v') $$) AS advise;
RESET ROLE;
CALL start_over();
DROP TABLE events;
CREATE TABLE events (ts timestamptz, k text, v int DEFAULT 1);

-- Other kinds of view wait for other things. A timestamp shows as closed_until() shows it.
SET TimeZone = 'Asia/Tokyo';
CALL create_view('local', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts::timestamp, '10 s') $$);
CALL create_view('child', $$
    SELECT sum(n) FROM local GROUP BY windowstream.tumble(window_time, '1 min') $$);
CALL create_view('clocked', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(windowstream.commit_time(), '1 hour') $$);
CALL create_view('counted', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.count_window(ts, 10) $$);
CALL send('a', 86480, 86495);
SET TimeZone = 'UTC';
SELECT watermark, closed_until = windowstream.closed_until('local') AS alike, watermark_lag
FROM windowstream.stats WHERE view_name = 'local'::regclass;
SELECT view, finding FROM definitions, windowstream.diagnose(view) WHERE view <> 'local'::regclass;
SELECT view, outcome(format('SELECT windowstream.advise(%s)', view::oid)) FROM definitions;

-- State that keeps growing.
INSERT INTO events SELECT t(86495), i FROM generate_series(1, 30000) i;
SELECT windowstream.sync() \gset
SELECT topic, remedy FROM windowstream.diagnose('counted') WHERE severity = 'warning';
CALL start_over();

-- The advice, applied to the same rows, gives about the late ratio that it predicts.
CREATE PROCEDURE stream() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    FOR batch IN 1..200 LOOP
        INSERT INTO events
        SELECT t(batch * 10 + 20 * ln((1 + pick(i, 1, 100000)) / 100000.0))
        FROM generate_series(batch * 100, batch * 100 + 99) i;
        COMMIT;
    END LOOP;
    PERFORM windowstream.sync();
END $$;
\set query 'SELECT count(*) FROM events GROUP BY windowstream.hop(ts, ''5 s'', ''20 s'')'
CALL create_view('v', :'query');
SELECT count(*) AS before_any_row FROM windowstream.advise('v');
CALL stream();
SELECT median BETWEEN '3 s' AND '6 s' AS median, p99 BETWEEN '75 s' AND '105 s' AS p99,
       p999 > p99 AND max >= p999 AS tail, watermark_delay >= p99 AS delay,
       predicted_late_ratio BETWEEN 0.0001 AND 0.001 AS prediction
FROM windowstream.advise('v');
SELECT predicted_late_ratio FROM windowstream.advise('v', 0);
SELECT windowstream.advise('v', 'NaN');
SELECT * FROM windowstream.advise('v', 0.005) \gset
CALL start_over();
CALL create_view('v', :'query', :'watermark_delay', :'allowed_lateness');
CALL stream();
SELECT rows_quarantined / (rows_read * :predicted_late_ratio) BETWEEN 0.8 AND 1.25 AS as_predicted
FROM windowstream.stats;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
DROP ROLE regress_ws_monitor, regress_ws_stranger;
