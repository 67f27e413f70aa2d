# Rolling back to a savepoint removes exactly the rows inserted since, while the worker
# consumes another writer's rows in between.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, k text, v int);
    CREATE FUNCTION s.t(seconds int) RETURNS timestamptz
    RETURN timestamptz '2024-01-01Z' + seconds * interval '1 second';
    SELECT windowstream.create_view('s.v', $$
        SELECT k, count(*) AS n FROM s.events GROUP BY k, windowstream.tumble(ts, '10 s') $$,
        watermark_delay => '0', allowed_lateness => '0');
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session writer
step begin { BEGIN; INSERT INTO s.events VALUES (s.t(1), 'before'); }
step save { SAVEPOINT a; }
step few { INSERT INTO s.events VALUES (s.t(1), 'inside'); }
step many { INSERT INTO s.events SELECT s.t(1), 'inside' FROM generate_series(1, 100000); }
step undo { ROLLBACK TO a; }
step release { RELEASE a; }
step after { INSERT INTO s.events VALUES (s.t(1), 'after'); }
step commit { COMMIT; }

session other
step other { INSERT INTO s.events VALUES (s.t(2), 'other'); }
step look
{
    DO 'BEGIN PERFORM windowstream.sync(); END';
    SELECT k, n FROM s.v_live ORDER BY 1;
}

permutation begin save few other undo after commit look
permutation begin save many other look undo other look commit look
permutation begin save many other look release save many undo after commit look
