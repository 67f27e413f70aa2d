-- Rolling windows under correct_within, and in cascades.
CALL test.enter('rolling_corrections');

CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k int DEFAULT 1, v int DEFAULT 1);
INSERT INTO definitions
SELECT windowstream.create_view(list.name || '_' || state.name, query, watermark_delay => '3 s',
                                allowed_lateness => lateness::interval, correct_within => '1 day'), query
FROM (VALUES ('sums', 'count(*), sum(v)', ''), ('extremes', 'max(v), count(DISTINCT v)', ''),
             ('rule', 'count(*)', 'HAVING count(*) > 9')) list(name, aggregates, rest),
     (VALUES ('held', '1 hour'), ('partly', '10 s'), ('freed', '0')) state(name, lateness),
     format('SELECT k, %s FROM events GROUP BY k, windowstream.rolling(ts, ''30 s'') %s',
            aggregates, rest) query;
SELECT windowstream.sync() \gset
INSERT INTO events SELECT i, t(i - i % 2), pick(i, 1, 3), pick(i, 2, 50) FROM generate_series(1, 200) i;
SELECT * FROM differences();

-- A window goes with the last row of its time, though it still spans other rows.
DELETE FROM events WHERE id IN (20, 100, 101, 185, 195, 200);
SELECT * FROM differences();
UPDATE events SET v = v + 1, k = 2, ts = ts - interval '0.5 s' WHERE id % 17 = 0;
INSERT INTO events VALUES (201, t(-100)), (202, t(50.25)), (203, t(180.25));
SELECT * FROM differences();

-- Children take the windows by their rows' times, and can be rolling themselves.
SELECT windowstream.create_view('peaks', $$
    SELECT k, max(count) FROM sums_freed GROUP BY k, tumble(window_time, '1 min') $$);
SELECT windowstream.create_view('smooth', $$
    SELECT k, avg(max) FROM peaks GROUP BY k, rolling(window_time, '2 min') $$);
DELETE FROM events WHERE id % 5 = 0 OR id BETWEEN 55 AND 125 AND k = 1;
SELECT windowstream.sync() \gset
SELECT * FROM diff('SELECT window_time, k, avg FROM smooth_live', $$
    SELECT minute + '59.999999 s', k, avg(max(n)) OVER (PARTITION BY k ORDER BY minute RANGE '2 min' PRECEDING)
    FROM (SELECT date_trunc('minute', ts) AS minute, k,
                 count(*) OVER (PARTITION BY k ORDER BY ts RANGE '30 s' PRECEDING) AS n FROM events) e
    GROUP BY k, minute $$);
BEGIN;
SET LOCAL client_min_messages = error;
TRUNCATE events;
INSERT INTO events SELECT i, t(i * 1.5) FROM generate_series(1, 150) i;
COMMIT;
SELECT * FROM differences(finish => true);

-- Closed windows stay as they are. A row that moves among them has no window at its new time.
CREATE TABLE payments (id int PRIMARY KEY, ts timestamptz, v int DEFAULT 1);
INSERT INTO payments VALUES (1, t(0)), (2, t(15)), (3, t(25)), (4, t(40));
SELECT windowstream.create_view('v', $$ SELECT sum(v) FROM payments GROUP BY rolling(ts, '30 s') $$,
    watermark_delay => '0', allowed_lateness => '0', correct_within => '20 s');
SELECT windowstream.sync('v') \gset
SELECT s(windowstream.closed_until('v')) AS closed_until, s(windowstream.purge_before('v')) AS purge_before;
UPDATE payments SET v = 10 WHERE id = 1;
UPDATE payments SET ts = t(16) WHERE id = 2;
SELECT windowstream.sync('v') \gset
SELECT s(window_time), sum, is_final FROM v_live ORDER BY 1;
SELECT reason, s(event_time) FROM v_quarantine;

-- Windows that lose rows after they were due to close share one entry.
INSERT INTO payments VALUES (5, t(22));
SELECT windowstream.sync('v'), windowstream.pause('v') \gset
UPDATE payments SET v = 2 WHERE id = 5;
INSERT INTO payments VALUES (6, t(200));
DELETE FROM payments WHERE id = 3;
SELECT windowstream.resume('v') \gset
SELECT windowstream.sync('v') \gset
SELECT s(window_time), sum FROM v_live ORDER BY 1;
SELECT source_row, detail FROM v_quarantine WHERE reason = 'error';

CALL test.leave();
