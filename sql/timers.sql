-- What the real clock drives happens by itself: nothing here calls sync(), or wakes a worker
-- after the last insert.
CALL test.enter('timers');

CREATE TABLE events (ts timestamptz DEFAULT now());
SELECT format($q$ SELECT windowstream.create_view(%L,
    $$ SELECT count(*) AS n FROM events GROUP BY windowstream.%s $$, watermark_delay => '0',
    allowed_lateness => '0', backfill => false %s) IS NOT NULL AS created $q$, name, call, options)
FROM (VALUES
    ('processed', $$tumble(windowstream.processing_time(), '100 ms')$$, ''),
    ('committed', $$session(windowstream.commit_time(), '100 ms')$$, ''),
    ('idle', $$tumble(ts, '100 ms')$$, $$, idle_timeout => '100 ms'$$),
    ('expired', $$count_window(ts, 10)$$, $$, idle_timeout => '100 ms', state_ttl => '200 ms'$$),
    ('by_clock', $$global_window(ts, false)$$, $$, emit_every => '300 ms'$$),
    ('by_watermark', $$global_window(windowstream.processing_time(), false)$$,
     $$, emit_every_event_time => '100 ms'$$)) v(name, call, options) \gexec
SELECT windowstream.create_view('child', $$
    SELECT sum(n) AS n FROM idle GROUP BY windowstream.tumble(window_time, '200 ms') $$);

INSERT INTO events DEFAULT VALUES;
CALL wait_for('EXISTS (TABLE by_clock)');
INSERT INTO events SELECT ts + interval '300 ms' FROM events;

CALL wait_for('(SELECT sum(n) = 2 FROM processed)');
CALL wait_for('(SELECT sum(n) = 2 FROM committed)');
CALL wait_for('(SELECT sum(n) = 2 FROM by_clock)');
CALL wait_for('(SELECT sum(n) = 2 FROM by_watermark)');
CALL wait_for('(SELECT sum(n) = 2 FROM expired)');

-- On a slow machine, the second row may be late for these.
CALL wait_for('(SELECT sum(n) + (SELECT count(*) FROM idle_quarantine) = 2 FROM idle)');
CALL wait_for('(SELECT sum(n) = (SELECT sum(n) FROM idle) FROM child)');

CALL test.leave();
