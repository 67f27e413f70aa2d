# The live view shows each window once, as of the reader's snapshot, while windows fire.
# A trigger on the result table holds the worker in the middle of a batch.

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
    CREATE FUNCTION s.gate() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
    CREATE TRIGGER gate AFTER INSERT ON s.v FOR EACH ROW EXECUTE FUNCTION s.gate();
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session writer
step open { INSERT INTO s.events VALUES (s.t(1), 'a'), (s.t(2), 'b'); }
step fire { INSERT INTO s.events VALUES (s.t(3), 'a'), (s.t(11), 'a'); }
step more { INSERT INTO s.events VALUES (s.t(12), 'a'); }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step sync_briefly
{
    DO $$
    BEGIN
        PERFORM windowstream.sync('s.v', '50 ms');
    EXCEPTION WHEN OTHERS OR query_canceled THEN
        RAISE NOTICE 'timed out';
    END $$;
}
step close_gate { DO 'BEGIN PERFORM pg_advisory_lock(1); END'; }
step worker_waits
{
    DO $$
    BEGIN
        FOR attempt IN 1 .. 6000 LOOP
            IF EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted) THEN
                RETURN;
            END IF;
            PERFORM pg_sleep(0.01);
        END LOOP;
        RAISE 'the worker did not reach the gate';
    END $$;
}
step open_gate { DO 'BEGIN PERFORM pg_advisory_unlock(1); END'; }

session reader
step repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM s.v; }
step serializable { BEGIN ISOLATION LEVEL SERIALIZABLE READ ONLY; SELECT count(*) FROM s.v; }
step cursor { BEGIN; DECLARE c CURSOR FOR SELECT k, n, is_final FROM s.v_live ORDER BY 1, 2; }
step fetch { FETCH ALL c; }
step look
{
    SELECT date_part('second', window_start) AS start, k, n, is_partial, is_final
    FROM s.v_live ORDER BY 1, 2;
}
step quarantined { SELECT count(*) FROM s.v_quarantine; }
step commit { COMMIT; }

permutation open sync repeatable fire sync look commit look
permutation open sync fire sync serializable more sync look commit
permutation open sync cursor fire sync fetch commit

# Rows that wait for a blocked worker do not become late.
permutation open sync close_gate fire worker_waits look more sync_briefly open_gate sync look
    quarantined
