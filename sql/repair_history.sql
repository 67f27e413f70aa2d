-- Repair where the table or a parent no longer has all rows, and where children must follow.
CALL test.enter('repair_history');
SET client_min_messages = notice;

CREATE TABLE events (ts timestamptz, id int);
CREATE PROCEDURE watch(name text, query text, retention interval DEFAULT NULL) LANGUAGE sql
SET client_min_messages = warning AS $$
    SELECT windowstream.create_view(name, query, watermark_delay => '0', allowed_lateness => '0',
                                    retention => retention)
$$;
CREATE PROCEDURE send(VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(s), s FROM unnest(seconds) s;
    COMMIT;
    PERFORM windowstream.sync();
    PERFORM windowstream.sync();
END $$;
CREATE PROCEDURE start_over() LANGUAGE plpgsql SET client_min_messages = warning AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM (
        SELECT view_name FROM windowstream.views ORDER BY view_name::oid DESC) children_first;
    TRUNCATE events;
END $$;

-- A purge must not turn a window that HAVING rejected into a result. verify lists purged windows
-- only when it is given a time.
CALL watch('v', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') HAVING count(*) < 2 $$);
CALL send(1, 11, 19, 21, 100);
DELETE FROM events WHERE ts < t(15);
SELECT count(*) FROM windowstream.verify('v');
SELECT s(window_start), in_view, in_source FROM windowstream.verify('v', t(0));
SELECT outcome($$ SELECT windowstream.reconcile('v', t(10)) $$);
SELECT windowstream.reconcile('v', t(20));
SELECT s(window_start), count FROM v ORDER BY 1;

-- replace_view warns when the purge reaches an open window.
CALL send(101);
DELETE FROM events WHERE ts <= t(100);
SELECT windowstream.replace_view('v', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL start_over();

-- A child keeps the windows whose rows its parent has removed, and a new one starts after them.
CALL watch('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$, '100 s');
CALL watch('old', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.tumble(window_time, '1 min') $$);
INSERT INTO events SELECT t(generate_series(0, 304));
CALL send(305);
SELECT s(min(window_start)) AS parent_from FROM v;
SELECT count(*) FROM windowstream.verify('old');
SELECT windowstream.reconcile('old', force => true);
CALL watch('new', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.hop(window_time, '20 s', '1 min') $$);
CALL watch('visits', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.session(window_time, '15 s') $$);
CALL send(305);
SELECT s(window_start), n FROM old ORDER BY 1;
SELECT s(window_start), n FROM new ORDER BY 1;
SELECT count(*) AS cut_sessions FROM visits_live;
SELECT count(*) FROM windowstream.verify('new');
SELECT windowstream.drop_view('visits') \gset

-- The windows that "new" passed over end up to 40 s after its first one starts. Its child skips them.
CALL watch('newer', $$ SELECT sum(n) AS n FROM new GROUP BY windowstream.hop(window_time, '20 s', '40 s') $$);
CALL send(305);
SELECT s(window_start), n FROM newer_live ORDER BY 1;
SELECT windowstream.drop_view('newer') \gset

-- Late rows cannot reach a child's window that retention has cut into, nor a removed window.
CALL send(5, 205);
SELECT windowstream.reconcile('v');
SELECT windowstream.reconcile('v', force => true);
SELECT s(window_start), n FROM old ORDER BY 1;
CALL start_over();

-- Where retention has had nothing to remove, a new child has all of its windows.
CALL watch('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$, '100 s');
CALL send(1000, 1010);
CALL watch('child', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.tumble(window_time, '1 hour') $$);
CALL send(1020);
SELECT n FROM child_live;
CALL start_over();

-- Rewritten rows can link a child's closed session to an open one. A count window cannot follow.
CALL watch('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL watch('visits', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.session(window_time, '25 s') $$);
CALL watch('pairs', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.count_window(window_time, 2) $$);
CALL send(1, 51, 71);
CALL send(2, 21, 41);
SELECT windowstream.reconcile('v');
SELECT windowstream.reconcile('v', force => true);
SELECT span(window_start, window_end), n, is_final FROM visits_live;
CALL start_over();

-- A child follows the windows that replace_view closes in a paused parent, without a call of sync.
CALL watch('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL watch('child', $$ SELECT sum(n) AS n FROM v GROUP BY windowstream.tumble(window_time, '20 s') $$);
CALL send(1, 2);
SELECT windowstream.pause('v') \gset
INSERT INTO events VALUES (t(25), 25);
SELECT windowstream.replace_view('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL test.wait_for('EXISTS (TABLE child)');
SELECT s(window_start), n FROM child;
CALL start_over();

-- A partly late row is settled by a span that has its closed windows, even if that ends before closed_until.
CALL watch('v', $$ SELECT count(*) FROM events GROUP BY windowstream.hop(ts, '10 s', '30 s') $$);
CALL send(25);
CALL send(5);
SELECT windowstream.reconcile('v', until => t(19));
SELECT reason, reconciled_at IS NOT NULL AS settled FROM v_quarantine;
SELECT windowstream.reconcile('v', until => t(20));
SELECT reason, reconciled_at IS NOT NULL AS settled FROM v_quarantine;
CALL start_over();

-- A row that makes an aggregate raise is quarantined, though the backfill does not write its window.
CREATE FUNCTION add_inverse(total int, id int) RETURNS int IMMUTABLE STRICT RETURN total + 100 / id;
CREATE AGGREGATE inverse_sum(int) (sfunc = add_inverse, stype = int, initcond = 0, combinefunc = int4pl);
INSERT INTO events VALUES (t(0), 0), (t(1000), 50);
CALL watch('v', $$ SELECT inverse_sum(id) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$, '100 s');
CALL send(1000);
SELECT s(event_time), reason FROM v_quarantine;
CALL start_over();

-- A row that raises only now gets an entry, though a row of the same time has one as "future".
CALL watch('v', $$ SELECT sum(100 / id) FROM events WHERE id > 0 GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL send(1);
INSERT INTO events VALUES ('2200-01-01', 0), ('2200-01-01', 1);
CALL send(2);
SELECT windowstream.replace_view('v', $$ SELECT sum(100 / id) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
SELECT source_row->'id' AS id, reason FROM v_quarantine ORDER BY 1;
CALL start_over();

-- Of two equal rows one had no match, and one was partly late. Then the closed windows lack both.
CREATE TABLE known (id int PRIMARY KEY);
INSERT INTO known VALUES (25);
\set query 'SELECT count(*) FROM events JOIN known USING (id) GROUP BY windowstream.hop(ts, ''10 s'', ''30 s'')'
CALL watch('v', :'query');
CALL send(5, 25);
INSERT INTO known VALUES (5);
CALL send(5);
SELECT windowstream.replace_view('v', :'query') \gset
SELECT reason, reconciled_at IS NOT NULL AS settled FROM v_quarantine ORDER BY quarantine_id;
CALL start_over();

-- The entry of a row from before the view is not taken for that of another row of its time.
\set query 'SELECT sum(100 / id) FROM events GROUP BY windowstream.hop(ts, ''10 s'', ''30 s'')'
INSERT INTO events VALUES (t(5), 0);
SET client_min_messages = warning;
SELECT windowstream.create_view('v', :'query', watermark_delay => '0', allowed_lateness => '0',
                                backfill => false) \gset
SET client_min_messages = notice;
CALL send(5, 25);
SELECT windowstream.reconcile('v', force => true);
SELECT windowstream.replace_view('v', :'query') \gset
SELECT source_row->'id' AS id, reason, reconciled_at IS NOT NULL AS settled FROM v_quarantine;
CALL start_over();

-- NaN has several forms.
CALL watch('v', $$ SELECT sum(('{Infinity, -Infinity, NaN}'::float8[])[id]) FROM events
                   GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL send(3, 1, 2, 10);
SELECT sum, (SELECT count(*) FROM windowstream.verify('v')) AS differing FROM v;

SET client_min_messages = warning;
CALL test.leave();
