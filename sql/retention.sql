-- retention removes the rows of closed windows that lie far behind the watermark, and quarantine
-- entries that were made long ago.
CALL test.enter('retention');
SELECT windowstream.set_clock(t(1000)) \gset

CREATE TABLE events (ts timestamptz, k text);
SELECT windowstream.create_view('v', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s', start_offset => '3 s') $$,
    watermark_delay => '0', allowed_lateness => '10 s', retention => '30 s');
SELECT windowstream.sync() \gset
CREATE VIEW progress AS
SELECT (SELECT array_agg(s(window_end) ORDER BY window_end) FROM v) AS window_ends,
       (SELECT array_agg(concat_ws(' ', reason, s(event_time)) ORDER BY quarantine_id)
        FROM v_quarantine) AS quarantined;

-- It cuts at the windows' own ends. The watermark removes no quarantine entry.
INSERT INTO events VALUES (t(3)), (t(13)), (t(23)), (t(33));
INSERT INTO events VALUES (t(12.5)), (t(13)), (NULL), ('2999-01-01');
SELECT windowstream.advance_watermark('v', t(42)) \gset
TABLE progress;
SELECT windowstream.advance_watermark('v', t(43)) \gset
TABLE progress;

-- An entry stays for that long by the clock, whatever its reason. It goes with no row or request.
SELECT windowstream.set_clock(t(1030)) \gset
INSERT INTO events VALUES (NULL);
SELECT windowstream.sync() \gset
TABLE progress;
SELECT windowstream.set_clock(t(1060)) \gset
CALL wait_for('(SELECT count(*) = 1 FROM v_quarantine)');
TABLE progress;
SELECT windowstream.set_clock(t(1070)) \gset
CALL wait_for('NOT EXISTS (TABLE v_quarantine)');

-- What a child has yet to read stays.
SELECT windowstream.create_view('child', $$
    SELECT sum(n) FROM v GROUP BY windowstream.tumble(window_time, '1 hour', '13 s') $$);
SELECT windowstream.sync() \gset
SELECT windowstream.pause('child') \gset
SELECT windowstream.advance_watermark('v', t(100)) \gset
TABLE progress;
SELECT windowstream.resume('child') \gset
SELECT windowstream.sync('child'), windowstream.sync('v') \gset
TABLE progress;
SELECT sum FROM child_live;

-- However short it is, a window that can still be revised stays.
SELECT windowstream.set_option('v', 'retention', '0') \gset
INSERT INTO events VALUES (t(100)), (t(110)), (t(115));
SELECT windowstream.sync('child'), windowstream.sync('v') \gset
TABLE progress;

-- The end of the stream does not wipe the results: they are then measured from the newest row.
SELECT windowstream.set_option('v', 'retention', '5 s') \gset
SELECT windowstream.advance_watermark('v', 'infinity'), windowstream.sync('child'),
       windowstream.sync('v') \gset
TABLE progress;

-- The early result of a count window stays while the window is open.
SELECT windowstream.create_view(name, $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.count_window(ts, 2) $$,
    watermark_delay => '0', allowed_lateness => '0', backfill => false, emit_every_rows => 1,
    retention => '10 s', state_ttl => ttl::interval)
FROM (VALUES ('lasting', NULL), ('expiring', '30 s')) v(name, ttl);
CREATE VIEW numbers AS
SELECT (SELECT array_agg(k || window_number ORDER BY k, window_number) FROM lasting) AS lasting,
       (SELECT array_agg(k || window_number ORDER BY k, window_number) FROM expiring) AS expiring;
INSERT INTO events VALUES (t(1), 'a'), (t(1), 'a'), (t(1), 'a'), (t(20), 'b');
SELECT windowstream.sync() \gset
TABLE numbers;
INSERT INTO events VALUES (t(45), 'b');
SELECT windowstream.sync() \gset
TABLE numbers;

-- The rows of a backfill meet no watermark. Many windows go in several portions.
CREATE TABLE old AS SELECT t(-i) AS ts FROM generate_series(1, 3000) i;
INSERT INTO old VALUES (NULL), ('2999-01-01');
SELECT windowstream.create_view('backfilled', $$
    SELECT count(*) FROM old GROUP BY windowstream.tumble(ts, '1 s') $$,
    watermark_delay => '0', allowed_lateness => '0', retention => '10 s') \gset
SELECT windowstream.sync() \gset
SELECT (SELECT count(*) FROM backfilled) AS windows,
       (SELECT array_agg(reason ORDER BY reason) FROM backfilled_quarantine) AS quarantined;

-- A session's early result is old enough to go, but the session grows and stays. So no row is lost to a child.
CREATE TABLE visits AS SELECT t(s) AS ts FROM unnest('{-24, -20, 0}'::int[]) s;
SELECT windowstream.create_view('grown', $$
    SELECT count(*) AS n FROM visits GROUP BY windowstream.session(ts, '5 s') $$,
    watermark_delay => '0', allowed_lateness => '0', retention => '17 s', emit_every_rows => 1) \gset
SELECT windowstream.sync() \gset
SELECT windowstream.create_view('on_grown', $$
    SELECT sum(n) FROM grown GROUP BY windowstream.session(window_time, '10 s') $$) \gset
SELECT windowstream.sync() \gset
SELECT sum FROM on_grown_live;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
