-- The two ways, from docs/flink.md, in which results depend on more than the rows.
CALL test.enter('transaction_boundaries');

-- Transactions that commit before the backfill starts count as one, so neither makes the other late.
CREATE TABLE events (ts timestamptz, k text);
BEGIN;
CALL create_view('waiting', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.pause('waiting') \gset
COMMIT;
CALL create_view('started', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync('started') \gset
INSERT INTO events VALUES (t(20), 'a');
INSERT INTO events VALUES (t(0), 'a');
SELECT windowstream.resume('waiting') \gset
SELECT windowstream.sync() \gset
SELECT (SELECT sum(count) FROM waiting_live) AS waiting, (SELECT sum(count) FROM started_live) AS started;

-- Rows exactly one gap apart.
CREATE TABLE together (LIKE events);
CREATE TABLE apart (LIKE events);
SELECT count(windowstream.create_view(name, format(
           'SELECT k FROM %I GROUP BY k, windowstream.session(ts, ''10 s'')', source),
           watermark_delay => delay::interval, allowed_lateness => lateness::interval))
FROM (VALUES ('merged', 'together', '0', '0'), ('split', 'apart', '0', '0'),
             ('delayed', 'apart', '1 us', '0'), ('lenient', 'apart', '0', '1 us'))
         v(name, source, delay, lateness);
SELECT windowstream.sync() \gset
INSERT INTO together VALUES (t(0), 'a');
INSERT INTO together VALUES (t(10), 'b'), (t(10), 'a');
INSERT INTO apart VALUES (t(0), 'a');
INSERT INTO apart VALUES (t(10), 'b');
INSERT INTO apart VALUES (t(10), 'a');
SELECT windowstream.sync() \gset
SELECT name, span(window_start, window_end)
FROM (SELECT 'merged' AS name, * FROM merged_live UNION ALL SELECT 'split', * FROM split_live UNION ALL
      SELECT 'delayed', * FROM delayed_live UNION ALL SELECT 'lenient', * FROM lenient_live) s
WHERE k = 'a' ORDER BY 1, 2;

CALL test.leave();
