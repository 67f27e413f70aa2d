-- Windows of commit_time() and processing_time().
CALL test.enter('clock_times');
SELECT windowstream.set_clock(t(1)) \gset

CREATE TABLE events (v int);
INSERT INTO events VALUES (1000);
CALL create_view('committed', $$ SELECT sum(v) FROM events
    GROUP BY windowstream.tumble(windowstream.commit_time(), '10 s') $$);
CALL create_view('processed', $$ SELECT sum(v) FROM events
    GROUP BY windowstream.tumble(windowstream.processing_time(), '10 s') $$);
CALL create_view('bursts', $$ SELECT sum(v) FROM events
    GROUP BY windowstream.session(windowstream.commit_time(), '10 s') $$);
CREATE VIEW progress AS
SELECT name, span(window_start, window_end), sum, is_partial, is_final
FROM (SELECT 'committed' AS name, * FROM committed_live UNION ALL
      SELECT 'processed', * FROM processed_live UNION ALL
      SELECT 'bursts', * FROM bursts_live) l ORDER BY 1, 2;

-- They skip the backfill, and close by the clock alone, not a microsecond early.
INSERT INTO events VALUES (1), (2);
SELECT windowstream.sync(), windowstream.set_clock(t(9.999999)), windowstream.sync() \gset
TABLE progress;
SELECT windowstream.set_clock(t(10)), windowstream.sync() \gset
TABLE progress;

-- Rows that waited keep their commit time, and give what a running view would have: the session
-- that ended at 11 does not take the row of that instant.
SELECT count(windowstream.pause(view_name)) FROM windowstream.views \gset
SELECT windowstream.set_clock(t(11)) \gset
INSERT INTO events VALUES (4);
SELECT windowstream.set_clock(t(25)) \gset
INSERT INTO events VALUES (8);
SELECT windowstream.set_clock(t(47)) \gset
SELECT count(windowstream.resume(view_name)) FROM windowstream.views \gset
SELECT windowstream.sync() \gset
TABLE progress;

-- A commit time behind the watermark is raised to it, so no row is late when the clock steps back.
SELECT windowstream.set_clock(t(5)) \gset
INSERT INTO events VALUES (16);
SELECT windowstream.sync() \gset
SELECT * FROM progress WHERE NOT is_final;
SELECT sum(rows_quarantined) FROM windowstream.stats;

-- With no window open, closed_until still follows the clock.
SELECT windowstream.set_clock(t(100)), windowstream.sync(), windowstream.set_clock(t(200)) \gset
CALL wait_for($$ windowstream.closed_until('processed') = t(200) $$);

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
