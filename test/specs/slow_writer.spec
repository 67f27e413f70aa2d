# A slow writer that commits behind a fast one is counted once, when it commits, and holds
# nobody up meanwhile.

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

session slow
step slow_begin { BEGIN; }
step slow_one { INSERT INTO s.events VALUES (s.t(1), 'slow'); }
step slow_many { INSERT INTO s.events SELECT s.t(1), 'slow' FROM generate_series(1, 100000); }
step slow_commit { COMMIT; }
step slow_rollback { ROLLBACK; }

session fast
step fast_same_window { INSERT INTO s.events VALUES (s.t(2), 'fast'); }
step fast_next_window { INSERT INTO s.events VALUES (s.t(10), 'fast'); }

session reader
step look
{
    DO 'BEGIN PERFORM windowstream.sync(); END';
    SELECT k, n, is_final FROM s.v_live
    UNION ALL SELECT reason, count(*), NULL FROM s.v_quarantine GROUP BY reason
    ORDER BY 1, 2, 3;
}

permutation slow_begin slow_one fast_same_window look slow_commit look fast_next_window look

# Its rows were written to the queue long before the commit, on both sides of the fast one's.
permutation slow_begin slow_many fast_same_window look slow_many fast_same_window slow_commit look
permutation slow_begin slow_many fast_same_window look slow_rollback fast_same_window look

# Commit order decides what is late, not insertion order.
permutation slow_begin slow_many fast_next_window slow_one slow_commit look
