-- replace_view: closed windows stay, and the others are as if the new query had always run.
CALL test.enter('replace_view');

CREATE TABLE events (ts timestamptz, k text, v int, "Extra" numeric DEFAULT 0.5);
CREATE PROCEDURE send(key text, VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(s), key, s FROM unnest(seconds) s;
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE PROCEDURE replace(name regclass, new_query text) LANGUAGE sql AS $$
    SELECT windowstream.replace_view(name, new_query);
    UPDATE definitions SET query = new_query WHERE view = name
$$;
CREATE PROCEDURE start_over() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view(view_name) FROM (
        SELECT view_name FROM windowstream.views ORDER BY view_name DESC) children_first;
    TRUNCATE events, definitions;
END $$;

CREATE ROLE regress_ws_reader;
CALL create_view('v', $$ SELECT k, count(*) AS n, max(v) FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, lateness => '10 s');
SELECT windowstream.grant_read('v', 'regress_ws_reader') \gset
CREATE INDEX ON v (n);
CREATE VIEW dashboard AS SELECT k, n FROM v_live;
CALL send('a', 1, 2, 11, 12, 21, 22);

-- One closed, one fired and one open window. A column that leaves the query keeps its history.
CALL replace('v', $$ SELECT k, count(*) AS n, sum("Extra") AS "New" FROM events WHERE v % 2 = 0
    GROUP BY k, windowstream.tumble(ts, interval '10000 ms'); $$);
CALL send('a', 14, 15, 24);
SET ROLE regress_ws_reader;
SELECT span(window_start, window_end), n, max, "New", is_partial, is_final FROM v_live ORDER BY 1;
RESET ROLE;
SELECT count(*) AS rows, to_regclass('v_n_idx') AS index FROM dashboard;
SELECT query FROM windowstream.views \gset
SELECT :'query' LIKE '%"Extra"%' AS shows_new_query;
SELECT windowstream.reconcile('v');
SELECT n, max, "New" FROM v WHERE window_start = t(0);

-- It is transactional.
BEGIN;
CALL replace('v', $$ SELECT k, count(*) AS n, min(v) FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$);
SELECT n, min FROM v_live WHERE is_partial;
ROLLBACK;
CALL send('a', 26);
SELECT n FROM v_live WHERE is_partial;

-- What cannot change is refused.
SELECT change, outcome(format($$ SELECT windowstream.replace_view('v', %L) $$, query))
FROM (VALUES
    ('size', $$ SELECT k FROM events GROUP BY k, windowstream.tumble(ts, '20 s') $$),
    ('offset', $$ SELECT k FROM events GROUP BY k, windowstream.tumble(ts, '10 s', '1 s') $$),
    ('kind', $$ SELECT k FROM events GROUP BY k, windowstream.session(ts, '10 s') $$),
    ('time', $$ SELECT k FROM events GROUP BY k, windowstream.tumble(t(v), '10 s') $$),
    ('key', $$ SELECT lower(k) AS k FROM events GROUP BY 1, windowstream.tumble(ts, '10 s') $$),
    ('key name', $$ SELECT k AS j FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$),
    ('no key', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$),
    ('type', $$ SELECT k, avg(v) AS n FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$),
    ('source', $$ SELECT k FROM v GROUP BY k, windowstream.tumble(window_time, '10 s') $$),
    ('no window', $$ SELECT 1 FROM events $$),
    ('null', NULL)) c(change, query);
BEGIN;
INSERT INTO events VALUES (t(27), 'a', 2);
CALL replace('v', $$ SELECT k FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
ROLLBACK;
CALL create_view('counted', $$ SELECT sum(v) FROM events GROUP BY windowstream.count_window(ts, 2) $$);
SELECT windowstream.replace_view('counted', $$
    SELECT max(v) FROM events GROUP BY windowstream.count_window(ts, 2) $$);
DROP VIEW dashboard;
CALL start_over();

-- Queued rows are counted once and move the watermark, or are quarantined once.
CALL create_view('v', $$ SELECT count(*) AS n, sum(10 / (v - 13)) AS a FROM events
    GROUP BY windowstream.hop(ts, '10 s', '20 s') $$);
CALL send('a', 1, 12);
CALL send('a', 13);
SELECT windowstream.pause('v') \gset
INSERT INTO events VALUES (t(-20), 'a', 1), (t(5), 'a', 5), (NULL, 'a', 1), (t(14), 'a', 14),
    (t(16), 'a', NULL), (t(25), 'a', 25), ('9999-01-01', 'a', 1);
CALL replace('v', $$ SELECT count(*) AS n, sum("Extra" / (v - 14)) > 0 AS b FROM events
    GROUP BY windowstream.hop(ts, '10 s', '20 s') $$);
SELECT windowstream.replace_view('v', query) FROM definitions \gset
SELECT windowstream.resume('v') \gset
CALL send('a', 26);
SELECT span(window_start, window_end), n, b IS NOT NULL AS has_b, is_final FROM v_live ORDER BY 1;
SELECT reason, source_row->'v' AS v, reconciled_at IS NOT NULL AS counted_since
FROM v_quarantine ORDER BY quarantine_id;
SELECT rows_read, queued_rows, rows_quarantined FROM windowstream.stats;
CALL start_over();

-- Every kind of time window, replaced in mid-stream.
CREATE TABLE windows (name text, call text);
INSERT INTO windows VALUES
    ('tumbling', $$tumble(ts, '10 s')$$), ('hopping', $$hop(ts, '10 s', '35 s')$$),
    ('cumulating', $$cumulate(ts, '10 s', '1 min')$$), ('visits', $$session(ts, '4 s')$$),
    ('varying', $$session(ts, (v % 7 + 1) * interval '1 s', split_every => '1 min')$$);
CREATE PROCEDURE stream(first int, last int) LANGUAGE plpgsql AS $$
BEGIN
    FOR batch IN first..last LOOP
        INSERT INTO events
        SELECT t(batch * 10 - pick(i, 1, 30)), nullif(pick(i, 2, 4), 0), pick(i, 3, 100)
        FROM generate_series(batch * 20, batch * 20 + 14) i;
        COMMIT;
    END LOOP;
END $$;
DO $$
DECLARE
    w record;
BEGIN
    FOR w IN TABLE windows LOOP
        CALL create_view(w.name, 'SELECT k, count(*) FROM events GROUP BY k, windowstream.' || w.call,
                         '5 s', '40 s');
    END LOOP;
    COMMIT;
    PERFORM windowstream.sync();
    CALL stream(1, 20);
    PERFORM windowstream.sync();
    FOR w IN TABLE windows LOOP
        CALL replace(w.name, 'SELECT k, count(*), array_agg(v ORDER BY v), sum("Extra") FROM events '
                             'GROUP BY k, windowstream.' || w.call);
        COMMIT;
        CALL stream(21, 21);
    END LOOP;
    CALL stream(22, 30);
END $$;
SELECT name, windowstream.reconcile(name) > 0 AS filled_in FROM windows;
SELECT * FROM differences(finish => true);
CALL start_over();

-- A gap may be spelled in any way.
CALL create_view('v', $$ SELECT count(*) FROM events GROUP BY windowstream.session(ts, '2 days') $$);
SELECT gap, outcome(format($$ SELECT windowstream.replace_view('v',
    'SELECT sum(v) FROM events GROUP BY windowstream.session(ts, ''%s'')') $$, gap))
FROM unnest('{48 hours, 47 hours}'::text[]) gap;
CALL start_over();

-- An open session does not take in the rows of a closed one that it overlaps.
CALL create_view('v', $$
    SELECT k, count(*) AS n FROM events GROUP BY k, windowstream.session(ts, '10 s') $$);
CALL send('a', 0);
CALL send('b', 12);
CALL send('a', 8);
CALL replace('v', $$
    SELECT k, count(*) AS n, max(v) FROM events GROUP BY k, windowstream.session(ts, '10 s') $$);
CALL send('b', 100);
SELECT span(window_start, window_end), k, n, max FROM v ORDER BY 1;
CALL start_over();

-- A fired window can gain a ranking or lose its row.
CALL create_view('v', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, lateness => '1 min');
CALL send('a', 1, 11);
CALL send('b', 2, 3, 20);
CALL replace('v', $$ SELECT k, count(*) AS n FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') HAVING count(*) > 1 ORDER BY n DESC LIMIT 1 $$);
SELECT span(window_start, window_end), k, n FROM v ORDER BY 1;
CALL send('a', 4, 5, 100);
SELECT span(window_start, window_end), k, n FROM v ORDER BY 1;
CALL start_over();

-- Parents and children can be replaced, but a child keeps the columns that it reads.
CALL create_view('v', $$ SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL create_view('child', $$
    SELECT sum(n) AS n FROM v GROUP BY windowstream.tumble(window_time, '1 min') $$);
CALL send('a', 1, 2, 11, 21);
SELECT windowstream.replace_view('v', $$
    SELECT sum(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL replace('child', $$
    SELECT sum(n) AS n, max(n) FROM v GROUP BY windowstream.tumble(window_time, '1 min') $$);
CALL send('a', 60);
SELECT n, max FROM child;
CALL start_over();

-- Before its backfill, and after the end of its stream, a view has nothing to rebuild.
INSERT INTO events VALUES (t(1), 'a', 1);
BEGIN;
CALL create_view('v', $$ SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL replace('v', $$ SELECT count(*), sum(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
COMMIT;
SELECT * FROM differences(finish => true);
CALL replace('v', $$ SELECT count(*), max(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
SELECT count, sum, max FROM v_live;

CALL test.leave();
DROP ROLE regress_ws_reader;
