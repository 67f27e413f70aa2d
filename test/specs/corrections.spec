# Corrections beside writers, readers of the live view, and a purge. The worker can be held after
# it has computed windows from the table, and before it commits them.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (id int PRIMARY KEY, ts timestamptz, v int);
    CREATE FUNCTION s.t(seconds int) RETURNS timestamptz
    RETURN timestamptz '2024-01-01Z' + seconds * interval '1 second';
    INSERT INTO s.events VALUES (1, s.t(1), 1), (2, s.t(2), 10), (3, s.t(11), 1), (4, s.t(12), 10),
                                (5, s.t(21), 1), (6, s.t(22), 10);
    SELECT windowstream.create_view('s.v', $$
        SELECT count(*) AS n, sum(v), max(v) FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$,
        watermark_delay => '0', allowed_lateness => '0', correct_within => '30 s');
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session writer
step change { UPDATE s.events SET v = v * 2 WHERE id IN (1, 6); }
step change_later { UPDATE s.events SET v = v * 2 WHERE id IN (4, 6); }
step close_first { INSERT INTO s.events VALUES (7, s.t(45), 1); }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step hold { DO $$ BEGIN PERFORM windowstream.set_fail_point('corrections.step', 'wait'); END $$; }
step held
{
    DO $$
    BEGIN
        FOR attempt IN 1 .. 6000 LOOP
            PERFORM pg_stat_clear_snapshot();
            IF EXISTS (SELECT FROM pg_stat_activity JOIN pg_locks USING (pid)
                       WHERE backend_type = 'windowstream worker' AND wait_event = 'Extension'
                         AND relation = 's.events'::regclass AND backend_xid IS NOT NULL) THEN
                RETURN;
            END IF;
            PERFORM pg_sleep(0.01);
        END LOOP;
        RAISE 'the worker was not held';
    END $$;
}
step release { DO $$ BEGIN PERFORM windowstream.set_fail_point('corrections.step', 'none'); END $$; }

session rival
step begin { BEGIN; }
step race
{
    UPDATE s.events SET v = 100 WHERE id IN (2, 5);
    INSERT INTO s.events VALUES (8, s.t(3), 1000);
    DELETE FROM s.events WHERE id = 3;
}
step purge
{
    WITH gone AS (DELETE FROM s.events WHERE ts < windowstream.purge_before('s.events') RETURNING id)
    SELECT array_agg(id ORDER BY id) AS purged FROM gone;
}
step commit { COMMIT; }
step rollback { ROLLBACK; }
step capture_off { ALTER TABLE s.events DISABLE TRIGGER USER; }
step capture_on
{
    DO $$
    BEGIN
        EXECUTE 'ALTER TABLE s.events ' || string_agg('ENABLE ALWAYS TRIGGER ' || tgname, ', ')
        FROM pg_trigger WHERE tgrelid = 's.events'::regclass;
    END $$;
}

session reader
step repeatable { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM s.v; }
step look
{
    SELECT date_part('second', window_start) AS start, n, sum, max, is_final FROM s.v_live ORDER BY 1;
}
step quarantined { SELECT reason, source_row->'id' AS id FROM s.v_quarantine; }
step end { COMMIT; }

# A writer that is open during a correction counts once, when it commits, or not at all.
permutation begin race change sync look commit sync look
permutation begin race change sync rollback sync look

# So does one that commits after the correction has read the table.
permutation hold change held race look release sync look

# A writer is judged by the watermark at its commit, not at its statement.
permutation begin race close_first sync commit sync look quarantined

# A reader keeps its snapshot, of fired and of open windows.
permutation repeatable change race sync look end look

# A purge leaves the rows that a correction needs, though their window is due to close.
permutation hold change held close_first purge release sync look purge sync look quarantined

# A purge that commits after later corrections harms none of them.
permutation close_first sync begin purge change_later sync commit race sync look quarantined

# The worker may or may not look while capture is off.
permutation capture_off race capture_on sync look
