-- Views over the results of other views.
CALL test.enter('cascades');

CREATE TABLE events (ts timestamptz, k int, v int);
SELECT windowstream.create_view('minutes', $$
    SELECT k, sum(v) AS total FROM events GROUP BY k, windowstream.tumble(ts, '1 minute') $$,
    watermark_delay => '0', allowed_lateness => '2 minutes', emit_every_rows => 1);
SELECT windowstream.create_view(name, format($$
    SELECT k, sum(total)::bigint AS total FROM %s
    GROUP BY k, windowstream.tumble(window_time, %L, time_zone => 'Europe/Berlin') $$, parent, size))
FROM (VALUES ('hours', 'minutes', '1 hour'), ('days', 'hours', '1 day'),
             ('months', 'days', '1 month')) v(name, parent, size);
SELECT windowstream.sync() \gset
CREATE VIEW progress AS
SELECT span(window_start, window_end), total, is_partial FROM hours_live ORDER BY 1;

-- The child takes a window when it closes, with its revisions: not an early result, nor a firing.
INSERT INTO events VALUES (t(3540), 0, 1), (t(3719), 0, 2);
INSERT INTO events VALUES (t(3599), 0, 4);
SELECT windowstream.sync('hours') \gset
TABLE progress;

-- The hour's last minute is in that hour, and is not late.
INSERT INTO events VALUES (t(3720), 0, 8);
SELECT windowstream.sync('hours') \gset
TABLE progress;
SELECT watermark = windowstream.closed_until('minutes') AS follows
FROM windowstream.stats WHERE view_name = 'hours'::regclass;

-- A child that is paused, fails or comes later misses nothing, across a change of the clocks.
SELECT windowstream.pause('days') \gset
SELECT windowstream.set_fail_point('cascade.read', 'error') \gset
SELECT format('INSERT INTO events SELECT t(3720 + i * 4001), i %% 3, i FROM generate_series(%s, %s) i',
              n, n + 999)
FROM generate_series(0, 2000, 1000) n \gexec
CALL wait_for($$ EXISTS (SELECT FROM windowstream.stats WHERE last_error LIKE '%cascade.read%') $$);
SELECT windowstream.resume('days'), windowstream.sync('minutes') \gset
SELECT windowstream.create_view(name, $$
    SELECT k, sum(total)::bigint AS total FROM minutes
    GROUP BY k, windowstream.hop(window_time, '1 day', '1 week') $$, backfill => name = 'weeks')
FROM unnest('{weeks, new_weeks}'::text[]) name;

-- A child's watermark cannot be moved past its parent's.
SELECT outcome($$ SELECT windowstream.advance_watermark('hours', 'infinity') $$);

-- The end of the stream reaches every level.
SELECT windowstream.advance_watermark('minutes', 'infinity'), windowstream.sync() \gset
SELECT name, compare(name::regclass, batch_query(format(
    'SELECT k, sum(v) AS total FROM events GROUP BY k, windowstream.%s', call)))
FROM (VALUES ('hours', $$tumble(ts, '1 hour')$$), ('weeks', $$hop(ts, '1 day', '1 week')$$),
             ('days', $$tumble(ts, '1 day', time_zone => 'Europe/Berlin')$$),
             ('months', $$tumble(ts, '1 month', time_zone => 'Europe/Berlin')$$)) v(name, call);
SELECT sum(rows_quarantined) FROM windowstream.stats;

-- With no backfill, a child has only the windows that closed after it was made.
SELECT DISTINCT k, total FROM new_weeks;

-- A parent that closes by the clock, or when idle, closes its children's windows with no more rows.
SELECT windowstream.set_clock(t(30)) \gset
TRUNCATE events;
SELECT windowstream.create_view('quiet', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.session(ts, '10 s') $$, idle_timeout => '5 s');
SELECT windowstream.create_view('visits', $$
    SELECT count(*), sum(n) FROM quiet GROUP BY windowstream.tumble(window_time, '1 hour') $$);
INSERT INTO events VALUES (t(1)), (t(2)), (t(30));
SELECT windowstream.sync(), windowstream.set_clock(t(200)), windowstream.sync() \gset
SELECT windowstream.set_clock(t(3665)) \gset
CALL wait_for('EXISTS (TABLE visits)');
SELECT span(window_start, window_end), count, sum FROM visits;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
