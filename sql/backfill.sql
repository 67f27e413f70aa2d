-- Rows that are in the table before the view is.
CALL test.enter('backfill');

-- They arrive as one transaction, so none is late however they are ordered.
CREATE TABLE events (ts timestamptz, k int, v int);
INSERT INTO events SELECT t(pick(i, 1, 3000)), i % 7, i FROM generate_series(1, 60000) i;
DELETE FROM events WHERE v % 10 = 0;
UPDATE events SET v = -v WHERE v % 10 = 1;
ALTER TABLE events ADD COLUMN added int DEFAULT 5;
CALL create_view('tumbling', $$
    SELECT k, count(*), sum(v + added) FROM events GROUP BY k, windowstream.tumble(ts, '1 minute') $$);
CALL create_view('sliding', $$
    SELECT k, count(DISTINCT v % 100), max(v) FROM events WHERE k < 2
    GROUP BY k, windowstream.hop(ts, '1 minute', '3 minutes') $$);
CALL create_view('visits', $$
    SELECT k, count(*) FROM events WHERE v % 50 = 3 GROUP BY k, windowstream.session(ts, '20 s') $$);
SELECT windowstream.create_view('from_now', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '1 minute') $$,
    backfill => false);
SELECT * FROM differences();
SELECT state, rows_read, s(watermark) FROM windowstream.stats WHERE view_name = 'tumbling'::regclass;
SELECT s(max(window_end)) AS fired_until FROM tumbling;

-- New rows join the windows that the backfill left open.
INSERT INTO events VALUES (t(2999), 1, 3), (t(3100), 1, 3);
SELECT * FROM differences(finish => true);
SELECT windowstream.sync('from_now') \gset
SELECT span(window_start, window_end), n FROM from_now_live ORDER BY 1;

-- Rows on both sides of create_view in its own transaction count once, also where the table
-- is captured already.
BEGIN;
CREATE TABLE fresh (ts timestamptz, a int, b int);
INSERT INTO fresh VALUES (t(100), 1, 10);
CALL create_view('first', $$ SELECT sum(a) FROM fresh GROUP BY windowstream.tumble(ts, '10 s') $$);
INSERT INTO fresh VALUES (t(0), 2, 20);
CALL create_view('second', $$ SELECT sum(b) FROM fresh GROUP BY windowstream.tumble(ts, '10 s') $$);
INSERT INTO fresh VALUES (t(50), 4, 40);
COMMIT;
SELECT * FROM differences();

-- A new view does not take rows twice that wait in the queue for a paused one.
SELECT windowstream.pause('first') \gset
INSERT INTO fresh VALUES (t(101), 8, 80);
CALL create_view('third', $$ SELECT sum(a + b) FROM fresh GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync('third') \gset
INSERT INTO fresh VALUES (t(102), 16, 160);
SELECT windowstream.resume('first') \gset
SELECT * FROM differences(finish => true);

-- Bad rows are quarantined as they would be from the stream.
CREATE TABLE mixed (ts timestamptz, v int);
INSERT INTO mixed VALUES (NULL, 1), ('2999-01-01', 1), (t(1), 0), (t(2), 1), ('infinity', 1);
CALL create_view('checked', $$
    SELECT sum(1 / v) FROM mixed GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync('checked') \gset
SELECT span(window_start, window_end), sum, is_partial FROM checked_live;
SELECT reason, count(*) FROM checked_quarantine GROUP BY 1 ORDER BY 1;

CALL test.leave();
