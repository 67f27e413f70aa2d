# Readers of a partitioned result never wait for the view, and miss no window.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz);
    SELECT windowstream.create_view('s.v', $$
        SELECT count(*) AS n FROM s.events GROUP BY windowstream.tumble(ts, '1 hour') $$,
        watermark_delay => '0', allowed_lateness => '0', partition_every => '1 day',
        retention => '3 days');
    CREATE PROCEDURE s.write(first int, last int) LANGUAGE sql AS $$
        INSERT INTO s.events
        SELECT timestamptz '2024-01-01Z' + i * interval '24 hours' FROM generate_series(first, last) i $$;
    CALL s.write(0, 1);
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session reader
step begin { BEGIN; }
step take_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS taken; }
step verify { SELECT count(*) FROM windowstream.verify('s.v'); }
step read_follower { SELECT sum(n) FROM s.follower_live; }
step read { SELECT sum(n) FROM s.v_live; }
step read_partition { SELECT sum(n) FROM s.v_p20240101; }
step prepare { PREPARE total AS SELECT sum(n) FROM s.v_live; }
step execute { EXECUTE total; }
step lock_as_analyze { LOCK s.v IN SHARE UPDATE EXCLUSIVE MODE; }
step commit { COMMIT; }

session writer
step two_days { CALL s.write(2, 3); }
step a_week { CALL s.write(2, 8); }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step add_follower
{
    DO $do$ BEGIN
        SET LOCAL client_min_messages = warning;
        PERFORM windowstream.set_option('s.v', 'correct_within', '1 hour');
        PERFORM windowstream.create_view('s.follower', $$
            SELECT sum(n) AS n FROM s.v GROUP BY windowstream.tumble(window_time, '2 days') $$);
    END $do$;
}
step pause_follower { DO 'BEGIN PERFORM windowstream.pause(''s.follower''); END'; }
step sync_parent { DO 'BEGIN PERFORM windowstream.sync(''s.v''); END'; }
step partitions
{
    SELECT min(inhrelid::regclass::text), count(*) FROM pg_inherits WHERE inhparent = 's.v'::regclass;
}
step diagnose { SELECT topic FROM windowstream.diagnose('s.v') WHERE topic = 'postponed_drop'; }
step locked { SELECT DISTINCT topic FROM windowstream.diagnose('s.v') WHERE topic = 'locked'; }

session newcomer
setup { SET lock_timeout = '10s'; }
step arrive { SELECT count(*) > 0 AS has_read FROM s.v_live; }
step queued { SELECT count(*) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'; }

# Partitions are added beside a long reader, and dropped after it.
permutation begin read a_week sync partitions queued arrive diagnose read commit sync partitions diagnose

# A reader of one partition postpones only that drop.
permutation begin read_partition a_week sync partitions queued arrive commit sync partitions

# While the view waits to add a partition, readers pass.
permutation begin lock_as_analyze a_week arrive locked commit sync partitions read

# In a transaction, PostgreSQL runs a prepared plan once more after a partition was attached.
permutation prepare begin execute two_days sync execute execute commit

# A snapshot alone postpones no drop. What would compute from the dropped rows refuses.
permutation take_snapshot a_week sync verify commit verify
permutation add_follower sync take_snapshot a_week sync pause_follower sync_parent read_follower commit read_follower
