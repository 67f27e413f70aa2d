-- What correct_within refuses and advises, turning it on and off, and cascades.
CALL test.enter('corrections_options');
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, "Key" text, v int);

SELECT error_text(format($$ SELECT windowstream.create_view('refused',
    'SELECT sum(v) FROM events GROUP BY windowstream.%s', correct_within => %s) $$,
    replace(call, '''', ''''''), options))
FROM (VALUES ('count_window(ts, 5)', '''1 day'''), ('global_window(ts, v = 0)', '''1 day'''),
             ('session(ts, ''1 min'')', '''1 day'''),
             ('tumble(windowstream.commit_time(), ''1 min'')', '''1 day'''),
             ('tumble(windowstream.processing_time(), ''1 min'')', '''1 day'''),
             ('tumble(ts, ''1 min'')', '''1 day'', keep_last => 2'),
             ('tumble(ts, ''1 min'')', '''1 day'', keep_near => ''v'', keep_distance => 1'),
             ('tumble(ts, ''1 min'')', '''1 day'', backfill => false'),
             ('tumble(ts, ''1 min'')', '''-1 day'''), ('tumble(ts, ''1 min'')', '''2000 years''')
) v(call, options);

-- A view is advised of an index until it has one.
SET client_min_messages = notice;
SELECT windowstream.create_view('sums', $$ SELECT "Key", sum(v) FROM events
    GROUP BY "Key", windowstream.tumble(ts, '10 s') $$, watermark_delay => '0',
    allowed_lateness => '20 s') \gset
SELECT windowstream.create_view('old_child', $$ SELECT sum(sum) FROM sums
    GROUP BY windowstream.tumble(window_time, '1 min') $$) \gset
SELECT windowstream.create_view('visits', $$ SELECT count(*) FROM events
    GROUP BY windowstream.session(ts, '5 s', split_every => '100 s') $$, watermark_delay => '0',
    allowed_lateness => '20 s') \gset
SELECT windowstream.sync() \gset
INSERT INTO events SELECT id, t(id * 10), 'a', 1 FROM generate_series(0, 7) id;
SELECT windowstream.sync() \gset

-- Changes from before the option show in the windows that had not closed, and only there.
UPDATE events SET v = 2;
DELETE FROM events WHERE id IN (1, 6);
SELECT windowstream.set_option('sums', 'correct_within', 'P1D') \gset
SET client_min_messages = warning;
SELECT windowstream.set_option('visits', 'correct_within', '1 day') \gset
SELECT remedy FROM windowstream.diagnose('sums') WHERE topic = 'missing_index' \gexec
SELECT count(*) FROM windowstream.diagnose('sums') WHERE topic IN ('missing_index', 'changed_rows');
CREATE VIEW shown AS
SELECT (SELECT string_agg(format('%s:%s%s', s(window_start), sum, CASE WHEN is_final THEN '.' END), ' '
                          ORDER BY window_start) FROM sums_live) AS sums,
       (SELECT string_agg(format('%s:%s', span(window_start, window_end), count), ' ' ORDER BY window_start)
        FROM visits_live) AS visits;
SELECT windowstream.sync() \gset
TABLE shown;

-- A new child follows its parent, at once in its live view. The old one waits for closed rows.
SET client_min_messages = notice;
SELECT windowstream.create_view('child', $$ SELECT sum(sum) FROM sums
    GROUP BY windowstream.tumble(window_time, '1 min') $$) \gset
SET client_min_messages = warning;
SELECT windowstream.create_view('grandchild', $$ SELECT sum(sum) FROM child
    GROUP BY windowstream.tumble(window_time, '1 hour') $$) \gset
SELECT view_name, correct_within, corrects FROM windowstream.views ORDER BY view_name::text;
CREATE VIEW totals AS
SELECT (SELECT sum(sum) FROM sums_live) AS parent, (SELECT sum(sum) FROM child_live) AS child,
       (SELECT sum(sum) FROM grandchild_live) AS grandchild, (SELECT sum(sum) FROM old_child_live) AS old_child;
INSERT INTO events VALUES (20, t(200), 'a', 100), (8, t(53), 'a', 10);
UPDATE events SET v = 1000 WHERE id = 7;
SELECT windowstream.sync() \gset
TABLE shown;
TABLE totals;
SELECT error_text($$ SELECT windowstream.set_option('child', 'correct_within', '1 day') $$);
SELECT error_text($$ SELECT windowstream.create_view('refused', 'SELECT count(*) FROM sums
    GROUP BY windowstream.session(window_time, ''1 min'')') $$);

ALTER TABLE sums ADD doubled bigint GENERATED ALWAYS AS (sum * 2) STORED;
SELECT error_text($$ SELECT windowstream.create_view('refused', 'SELECT sum(doubled) FROM sums
    GROUP BY windowstream.tumble(window_time, ''1 min'')') $$);

-- A row that is late for the sessions that had closed one by one stays so when it is updated.
INSERT INTO events VALUES (30, t(7), 'b', 1);
SELECT windowstream.set_option('visits', 'quarantine_columns', '{v}') \gset
UPDATE events SET v = 3 WHERE id = 30;
SELECT windowstream.sync() \gset
SELECT reason, source_row->'v' AS v, (SELECT visits FROM shown) FROM visits_quarantine;
DELETE FROM events WHERE id = 30;

-- A shorter length closes windows. Retention keeps the rows of a child's window until that closes.
SELECT windowstream.set_option('sums', 'correct_within', '100 s'),
       windowstream.set_option('sums', 'retention', '1 s') \gset
SELECT windowstream.sync() \gset
SELECT windowstream.sync() \gset
SELECT sums FROM shown;
SELECT s(window_start), sum, is_final FROM child_live ORDER BY 1;

-- Off: what came before is followed, and nothing after.
UPDATE events SET v = 200 WHERE id = 20;
SELECT windowstream.set_option('sums', 'correct_within', NULL) \gset
UPDATE events SET v = 300 WHERE id = 20;
INSERT INTO events VALUES (21, t(201), 'a', 1), (22, t(150), 'a', 1);
SELECT windowstream.sync() \gset
SELECT sums FROM shown;
SELECT reason, s(event_time) FROM sums_quarantine;
SELECT s(window_start), sum, is_final FROM child_live ORDER BY 1;

-- Turning it on warns of rows that were purged. A child reads more open windows than work_mem holds.
CREATE TABLE many AS SELECT t(k / 10000.0) AS ts, k FROM generate_series(1, 20000) k;
SELECT windowstream.create_view('by_key', $$ SELECT k, count(*) FROM many
    GROUP BY k, windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.sync() \gset
DELETE FROM many WHERE k <= 10;
SELECT windowstream.set_option('by_key', 'correct_within', '1 day') \gset
SELECT windowstream.create_view('all_keys', $$ SELECT sum(count) FROM by_key
    GROUP BY windowstream.tumble(window_time, '1 hour') $$) \gset
SELECT windowstream.sync() \gset
SET work_mem = '64kB';
SELECT sum FROM all_keys_live;

CALL test.leave();
