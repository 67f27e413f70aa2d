# Who waits for whom around verify, reconcile and replace_view.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, v int DEFAULT 1);
    CREATE FUNCTION s.t(seconds int) RETURNS timestamptz
    RETURN timestamptz '2024-01-01Z' + seconds * interval '1 second';
    INSERT INTO s.events VALUES (s.t(1)), (s.t(11));
    SELECT windowstream.create_view('s.v', $$
        SELECT count(*) AS n FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$,
        watermark_delay => '0', allowed_lateness => '0');
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session writer
step write { BEGIN; INSERT INTO s.events VALUES (s.t(2)), (s.t(12)); }
step written { COMMIT; }

session owner
step begin { BEGIN; }
step reconcile { SELECT windowstream.reconcile('s.v'); }
step same_columns
{
    SELECT windowstream.replace_view('s.v', $$
        SELECT count(*) AS n, count(ts) AS m FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$);
}
step more_columns
{
    SELECT windowstream.replace_view('s.v', $$
        SELECT count(*) AS n, sum(v) AS m FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$);
}
step lock { LOCK s.v IN SHARE MODE; }
step commit { COMMIT; }

session other
step verify { SELECT in_view, in_source FROM windowstream.verify('s.v'); }
step set_option { SELECT windowstream.set_option('s.v', 'retention', '1 day'); }
step diagnose { SELECT topic FROM windowstream.diagnose('s.v') WHERE severity = 'warning'; }
step look
{
    DO 'BEGIN PERFORM windowstream.sync(); END';
    SELECT n, to_jsonb(l)->'m' AS m, is_final,
           (SELECT count(*) FROM s.v_quarantine WHERE reconciled_at IS NULL) AS left_out
    FROM s.v_live l ORDER BY window_start;
}

# An open writer holds up nothing, but for a query that needs a column that it did not capture.
permutation write verify reconcile written look verify reconcile look
permutation write same_columns written look
permutation write more_columns written look

# A change that has waited for a replacement applies to the new query.
permutation begin more_columns set_option commit write written look

permutation begin lock diagnose commit
