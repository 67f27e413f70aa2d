# Whatever writers are doing when a view is created, each of their rows is counted once:
# by the backfill or from the queue.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, k text, v int);
    CREATE FUNCTION s.t(seconds int) RETURNS timestamptz
    RETURN timestamptz '2024-01-01Z' + seconds * interval '1 second';
}

teardown { DROP SCHEMA s CASCADE; }

session writer
step begin { BEGIN; }
step snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM s.events; }
step insert { INSERT INTO s.events VALUES (s.t(1), 'a', 10); }
step commit { COMMIT; }
step rollback { ROLLBACK; }

session creator
setup { SET client_min_messages = warning; }
step creator_begin { BEGIN; }
step first_view
{
    SELECT windowstream.create_view('s.counts', $$
        SELECT count(*) FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$);
}
step view
{
    SELECT windowstream.create_view('s.v', $$
        SELECT count(*), sum(v) FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$);
}
step creator_commit { COMMIT; }
step creator_rollback { ROLLBACK; }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step look { SELECT count, sum FROM s.v_live; }
step look_first { SELECT count FROM s.counts_live; }

permutation begin insert view insert commit insert sync look
permutation begin insert view rollback insert sync look
permutation creator_begin view insert creator_commit sync look

# The writer's snapshot is older than the view.
permutation insert snapshot view sync insert commit sync look

# The table is captured already, but without a column that the new view needs.
permutation first_view sync begin insert view insert commit insert sync look look_first
permutation first_view insert creator_begin view insert creator_rollback insert sync look_first
