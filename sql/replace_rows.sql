-- replace_view keeps every row where it was: in its session, or in the quarantine.
CALL test.enter('replace_rows');

CREATE TABLE events (ts timestamptz, id int, note text);
CREATE PROCEDURE send(VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
DECLARE
    s numeric;
BEGIN
    PERFORM windowstream.sync();
    FOREACH s IN ARRAY seconds LOOP
        INSERT INTO events SELECT t(s), count(*) + 1 FROM events;
        COMMIT;
    END LOOP;
    PERFORM windowstream.sync();
END $$;
CREATE PROCEDURE again(addition text DEFAULT '') LANGUAGE sql AS $$
    SELECT windowstream.replace_view(view, replace(query, ' FROM events', addition || ' FROM events'))
    FROM definitions
$$;
CREATE PROCEDURE start_over() LANGUAGE sql AS $$
    SELECT windowstream.drop_view(view_name) FROM windowstream.views;
    TRUNCATE events, definitions
$$;
\set sessions 'SELECT array_agg(id ORDER BY id) AS ids FROM events GROUP BY windowstream.session(ts, ''10 s'')'
\set live 'SELECT span(window_start, window_end), ids, is_final FROM v_live ORDER BY 1;'
\set entries 'SELECT reason, source_row->''id'' AS id, reconciled_at IS NOT NULL AS stamped FROM v_quarantine ORDER BY 2;'

-- An open session has grown back over a closed one. Their rows alternate, and two have one time.
CALL create_view('v', :'sessions');
CALL send(0, 3, 5, 20, 12, 4, 2, 3);
:live
CALL again();
CALL again(', max(note)');
:live
CALL send(1, 100);
:live
SELECT count(*) AS stragglers FROM windowstream.stragglers;
CALL start_over();

-- A late row stays out of the session that later covers it. A queued row there is counted, once.
CALL create_view('v', :'sessions');
CALL send(100, 85, 93);
SELECT windowstream.pause('v') \gset
INSERT INTO events VALUES (t(88), 4);
CALL again();
SELECT windowstream.resume('v') \gset
SELECT windowstream.sync() \gset
:live
:entries
CALL start_over();

-- The rows of a closed session that HAVING rejected stay out too.
CALL create_view('v', :'sessions' || ' HAVING count(*) > 1');
CALL send(0);
SELECT windowstream.advance_watermark('v', t(12)) \gset
CALL send(8, 14);
CALL again();
:live
CALL start_over();

-- A new filter splits an open session. The part that lies in closed time is written.
CALL create_view('v', :'sessions');
CALL send(0, 8, 16, 24);
SELECT windowstream.replace_view('v', replace(:'sessions', 'GROUP', 'WHERE id <> 2 GROUP')) \gset
:live
CALL start_over();

-- Entries belong to their rows, not to their times.
CALL create_view('v', $$ SELECT array_agg(id) AS ids, sum(1 / (id - 1)) FROM events
                         GROUP BY windowstream.tumble(ts, '10 s') $$);
CALL send(1, 1);
SELECT windowstream.replace_view('v', replace(query, 'id - 1', 'id - 2')) FROM definitions \gset
:live
:entries
CALL start_over();

-- A lower max_future does not drop a row that was counted.
SELECT windowstream.set_clock(t(0)) \gset
CALL create_view('v', :'sessions');
CALL send(3000);
SELECT windowstream.set_option('v', 'max_future', '1 s') \gset
CALL send(3001);
CALL again();
:live
:entries
CALL start_over();

-- The time that the stream has been quiet goes on counting.
CALL create_view('v', :'sessions');
SELECT windowstream.set_option('v', 'idle_timeout', '1000 s') \gset
CALL send(0);
SELECT windowstream.set_clock(t(900)), windowstream.sync() \gset
BEGIN;
CALL again();
SELECT windowstream.set_clock(t(1001)) \gset
COMMIT;
SELECT windowstream.sync() \gset
:live
SELECT windowstream.set_clock(NULL) \gset
CALL start_over();

-- Early results are brought up to date, and a flush writes the windows that have none.
CALL create_view('v', :'sessions', delay => '1 hour');
CALL create_view('w', replace(:'sessions', 'session', 'tumble'), delay => '1 hour');
CALL send(1);
SELECT windowstream.flush(view) FROM definitions \g /dev/null
CALL send(2, 50);
CALL again();
SELECT (SELECT array_agg(ids::text ORDER BY window_start) FROM v) AS v,
       (SELECT array_agg(ids::text ORDER BY window_start) FROM w) AS w;
SELECT windowstream.flush(view) FROM definitions \g /dev/null
SELECT (SELECT array_agg(ids::text ORDER BY window_start) FROM v) AS v,
       (SELECT array_agg(ids::text ORDER BY window_start) FROM w) AS w;
CALL start_over();

-- Without a backfill, rows from before the view stay out, also those of its own transaction.
INSERT INTO events VALUES (t(1), 1);
BEGIN;
SAVEPOINT earlier;
INSERT INTO events VALUES (t(1), 2);
RELEASE earlier;
SELECT windowstream.create_view('v', :'sessions', backfill => false) \gset
INSERT INTO events VALUES (t(1), 3);
COMMIT;
CALL send(1);
VACUUM (FULL, FREEZE) events;
SELECT windowstream.replace_view('v', :'sessions') \gset
:live
CALL start_over();

-- A change that is rolled back does not make the creator's rows look older than the view.
BEGIN;
SELECT windowstream.create_view('v', :'sessions', backfill => false) \gset
INSERT INTO events VALUES (t(1), 1), (t(1), 2);
COMMIT;
BEGIN;
DELETE FROM events;
ROLLBACK;
SELECT windowstream.replace_view('v', :'sessions') \gset
:live
CALL start_over();

-- An entry may have the last of all times.
SELECT windowstream.create_view('v', :'sessions', backfill => false) \gset
INSERT INTO events VALUES (t(1), 1), ('2100-01-01', 2), ('294276-12-31 23:59:59.999999Z', 3);
SELECT windowstream.sync() \gset
SELECT windowstream.replace_view('v', :'sessions') \gset
:live
:entries

CALL test.leave();
