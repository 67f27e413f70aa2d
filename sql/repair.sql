-- verify and reconcile, against plain GROUP BY.
CALL test.enter('repair');

CREATE TABLE events (ts timestamptz, k text, v int);
CREATE PROCEDURE send(key text, VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(unnest(seconds)), key, 1;
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE FUNCTION wrong(view regclass, since numeric DEFAULT -1e6, until numeric DEFAULT 1e6)
RETURNS TABLE (span numrange, key jsonb, in_view jsonb, in_source jsonb) LANGUAGE sql AS $$
    SELECT span(window_start, window_end), key, in_view, in_source
    FROM windowstream.verify(view, t(since), t(until))
$$;
CREATE PROCEDURE start_over() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM (
        SELECT view_name FROM windowstream.views ORDER BY view_name DESC) children_first;
    TRUNCATE events, definitions;
END $$;

-- Late, changed and deleted rows show with both values. Windows that are not closed do not.
CALL create_view('v', $$
    SELECT k, count(*) AS n, sum(v) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
CALL send('a', 1, 2, 11, 21, 31);
CALL send(NULL, 32, 45);
SELECT * FROM wrong('v');
CALL send('a', 3);
CALL send(NULL, 12, 33);
UPDATE events SET v = 5 WHERE ts IN (t(21), t(45));
SELECT * FROM wrong('v');

-- Only windows that lie wholly in the span are touched, and only their rows are stamped.
SELECT span FROM wrong('v', 5, 35);
SELECT windowstream.reconcile('v', t(5), t(35));
SELECT s(event_time), reconciled_at IS NOT NULL AS stamped FROM v_quarantine ORDER BY 1;
SELECT windowstream.reconcile('v'), windowstream.reconcile('v') AS again;
SELECT * FROM compare('v', batch_query((SELECT query FROM definitions)), 'window_end <= t(40)');
SELECT count(reconciled_at) AS stamped FROM v_quarantine;

-- A queued row is left to the worker: it is counted or in quarantine, never both.
SELECT windowstream.pause('v') \gset
INSERT INTO events VALUES (t(3), 'a', 1);
INSERT INTO events SELECT t(4), 'a', 1 FROM generate_series(1, 5000);
SELECT windowstream.reconcile('v') AS while_queued;
SELECT windowstream.resume('v') \gset
SELECT windowstream.reconcile('v') AS once_late;
SELECT n, (SELECT count(*) FROM v_quarantine WHERE reconciled_at IS NULL) AS left_out
FROM v WHERE window_start = t(0);

-- Purged rows do not wipe results, and do not stand in the way of a later span.
DELETE FROM events WHERE ts < t(10);
CALL send('a', 13);
SELECT windowstream.reconcile('v');
SELECT windowstream.reconcile('v', t(10), t(40));
DELETE FROM events WHERE ts = t(32);
SELECT outcome($$ SELECT windowstream.reconcile('v', t(10), t(40)) $$) AS one_deleted;
CALL send(NULL, 34);
UPDATE events SET v = 7 WHERE ts = t(34);
SELECT outcome($$ SELECT windowstream.reconcile('v', t(10), t(40)) $$) AS hidden_by_a_late_row;
SELECT windowstream.reconcile('v', force => true);
SELECT span(window_start, window_end), k, n, sum FROM v ORDER BY 1, 2;
CALL start_over();

-- Without count(*), a window is safe where the quarantine explains its difference.
CALL create_view('v', $$ SELECT sum(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL send('a', 1, 2, 11, 12, 21, 22, 30);
CALL send('a', 13);
DELETE FROM events WHERE ts IN (t(1), t(21));
SELECT since, outcome(format($$ SELECT windowstream.reconcile('v', t(%s), t(%1$s + 10)) $$, since))
FROM generate_series(0, 20, 10) since;
CALL start_over();

-- Every kind of time window, with rows in wild disorder.
CALL create_view('tumbling', $$ SELECT k, count(*), sum(v), avg(v / 7::float8) FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s', '3 s') HAVING count(*) > 1 $$);
CALL create_view('hopping', $$ SELECT k, count(DISTINCT v), array_agg(v ORDER BY v) FROM events
    WHERE v % 5 > 0 GROUP BY k, windowstream.hop(ts, '10 s', '35 s') $$, '2 s', '10 s');
CALL create_view('cumulating', $$ SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY v) FROM events
    GROUP BY windowstream.cumulate(ts, '10 s', '1 min') $$);
CALL create_view('visits', $$ SELECT k, count(*), max(v) FROM events
    GROUP BY k, windowstream.session(ts, '4 s') $$);
CALL create_view('varying', $$ SELECT k, count(*) FROM events
    GROUP BY k, windowstream.session(ts, (v % 7 + 1) * interval '1 s', split_every => '1 min')
    HAVING count(*) < 4 $$);
DO $$
BEGIN
    PERFORM windowstream.sync();
    FOR batch IN 1..30 LOOP
        INSERT INTO events
        SELECT t(batch * 20 - pick(i, 1, 20) - pick(i, 2, 2) * pick(i, 3, 100)),
               nullif(pick(i, 4, 4), 0), pick(i, 5, 100)
        FROM generate_series(batch * 20, batch * 20 + 19) i;
        COMMIT;
    END LOOP;
END $$;
SELECT view, windowstream.advance_watermark(view, 'infinity') FROM definitions \g /dev/null
CREATE TABLE verified AS
SELECT view, (SELECT count(*) FROM windowstream.verify(view)) AS differing FROM definitions;
SELECT view, differing > 10 AS many, windowstream.reconcile(view, t(100), t(300)) < differing AS some
FROM verified ORDER BY view::text;
SELECT view, windowstream.reconcile(view) > 0 AS rest FROM definitions ORDER BY view::text;
SELECT view, d FROM definitions, compare(view, batch_query(query)) d;
SELECT view, d FROM definitions, windowstream.verify(view) d;
SELECT (SELECT count(*) FROM hopping_quarantine WHERE reconciled_at IS NULL) AS hopping,
       (SELECT count(*) FROM visits_quarantine WHERE reconciled_at IS NULL) AS visits;
CALL start_over();

-- A closed session that an open one overlaps waits until both are closed.
CALL create_view('v', $$
    SELECT k, count(*) AS n FROM events GROUP BY k, windowstream.session(ts, '10 s') $$);
CALL send('a', 0);
CALL send('b', 12);
CALL send('a', 8);
SELECT windowstream.reconcile('v');
CALL send('b', 100);
SELECT * FROM wrong('v', 5, 100);
SELECT * FROM wrong('v');
SELECT windowstream.reconcile('v');
SELECT span(window_start, window_end), k, n FROM v ORDER BY 1;
CALL start_over();

-- Rows and windows that raise, and invalid times, stay out, and stay as they are in the quarantine.
CALL create_view('v', $$
    SELECT sum(10 / v), 100 / (count(*) - 3) AS odd FROM events
    GROUP BY windowstream.tumble(ts + k::interval, '10 s') $$);
INSERT INTO events VALUES (t(1), '0', 1), (t(2), '0', 0), (NULL, '0', 1), ('infinity', '0', 1),
    (t(3), 'soon', 1), (t(11), '0', 1), (t(12), '0', 1), (t(13), '0', 1), (t(20), '0', 1);
SELECT * FROM wrong('v');
CALL send('0', 4);
SELECT windowstream.reconcile('v');
SELECT span(window_start, window_end), sum, odd FROM v;
SELECT reason, count(*), count(reconciled_at) AS stamped FROM v_quarantine GROUP BY 1 ORDER BY 1;
CALL start_over();

-- Top-N is ranked again, a timestamp is read in the caller's zone, and retention is respected.
SELECT windowstream.create_view('v', $$
    SELECT k AS "Key", count(*) AS n FROM events
    GROUP BY k, windowstream.tumble(ts AT TIME ZONE 'UTC', '10 s') ORDER BY n DESC LIMIT 1 $$,
    watermark_delay => '0', allowed_lateness => '0', retention => '15 s');
CALL send('a', 1, 11, 30);
CALL send('b', 2, 3, 12, 13);
SET TimeZone = 'Asia/Tokyo';
SELECT * FROM windowstream.verify('v', '2024-01-01 00:00', '2024-01-01 00:01');
SET TimeZone = 'UTC';
SELECT windowstream.reconcile('v');
SELECT window_start, "Key", n FROM v;
CALL start_over();

-- Children follow, in their closed windows and their open ones, at any depth.
CALL create_view('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL create_view('child', $$
    SELECT sum(n) AS n FROM v GROUP BY windowstream.tumble(window_time, '1 min') $$);
CALL create_view('grandchild', $$
    SELECT sum(n) AS n FROM child GROUP BY windowstream.tumble(window_time, '1 hour') $$);
CALL create_view('busy', $$
    SELECT sum(n) AS n FROM v GROUP BY windowstream.session(window_time, '25 s') $$);
CALL send('a', 1, 41, 81, 100);
CALL send('a', 2, 21, 82);
SELECT windowstream.reconcile('v');
CREATE VIEW family AS
SELECT name, span(window_start, window_end), n, is_final
FROM (SELECT 'child' AS name, * FROM child_live UNION ALL SELECT 'grandchild', * FROM grandchild_live
      UNION ALL SELECT 'busy', * FROM busy_live) f ORDER BY 1, 2;
TABLE family;
SELECT windowstream.advance_watermark('v', 'infinity'), windowstream.sync() \g /dev/null
TABLE family;
SELECT view, d FROM definitions, windowstream.verify(view) d;
DROP VIEW family;

-- A child whose parent's rows were removed by retention keeps its results.
SELECT windowstream.set_option('v', 'retention', '50 s') \gset
SELECT windowstream.sync() \gset
SELECT windowstream.reconcile('child');
CALL start_over();

-- What cannot be done is refused.
CREATE TABLE names (k text PRIMARY KEY, name text);
INSERT INTO names VALUES ('a', 'old');
CALL create_view('joined', $$ SELECT name, count(*) FROM events JOIN names USING (k)
    GROUP BY name, windowstream.tumble(ts, '10 s') $$);
CALL create_view('counted', $$ SELECT sum(v) FROM events GROUP BY windowstream.count_window(ts, 2) $$);
CALL create_view('clocked', $$
    SELECT sum(v) FROM events GROUP BY windowstream.tumble(windowstream.commit_time(), '1 s') $$);
SELECT windowstream.create_view('evicting', $$
    SELECT sum(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$, keep_last => 1);
CALL send('a', 1, 10);
UPDATE names SET name = 'new';
SELECT * FROM wrong('joined');
SELECT call, outcome('SELECT windowstream.' || call) FROM unnest(ARRAY[
    $$reconcile('joined')$$, $$reconcile('joined', force => true)$$, $$verify('counted')$$,
    $$reconcile('counted', force => true)$$, $$verify('clocked')$$, $$verify('evicting')$$,
    $$reconcile('evicting')$$, $$verify('events')$$, $$verify('joined', NULL)$$, $$reconcile(NULL)$$,
    $$verify('joined', t(2), t(1))$$, $$verify('joined', '294276-12-31', 'infinity')$$]) call;
BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SELECT count(*) FROM windowstream.verify('joined');
SELECT windowstream.reconcile('joined', force => true);
ROLLBACK;
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT windowstream.reconcile('joined', force => true);
ROLLBACK;
CALL start_over();

-- Only the owner repairs a view, and its code runs as the owner whoever calls.
CREATE ROLE regress_ws_owner;
CREATE ROLE regress_ws_reader IN ROLE pg_monitor;
GRANT ALL ON SCHEMA repair TO PUBLIC;
GRANT SELECT (ts, v), TRIGGER ON events TO regress_ws_owner;
SET ROLE regress_ws_owner;
CREATE FUNCTION who(anything bigint) RETURNS text STABLE RETURN current_user;
CALL create_view('v', $$
    SELECT sum(v), who(sum(v)) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.grant_read('v', 'regress_ws_reader') \gset
RESET ROLE;
CALL send('a', 1, 10);
CALL send('a', 2);
SELECT * FROM wrong('v');
SET ROLE regress_ws_reader;
SELECT outcome($$ SELECT windowstream.verify('v') $$) AS verify,
       outcome($$ SELECT windowstream.reconcile('v') $$) AS reconcile,
       outcome($$ SELECT windowstream.replace_view('v', 'SELECT 1') $$) AS replace_view;
SET ROLE regress_ws_owner;
SELECT windowstream.reconcile('v');
RESET ROLE;
REVOKE SELECT (v) ON events FROM regress_ws_owner;
SELECT outcome($$ SELECT windowstream.verify('v') $$) AS after_revoke;

CALL test.leave();
DROP ROLE regress_ws_owner, regress_ws_reader;
