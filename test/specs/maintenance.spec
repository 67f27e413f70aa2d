# Maintenance on the extension's tables beside writers loses no row, and deadlocks with nobody.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz DEFAULT '2024-01-01Z', note text);
    SELECT windowstream.create_view('s.v', $$
        SELECT count(note) AS n FROM s.events GROUP BY windowstream.tumble(ts, '10 s') $$);
    CREATE PROCEDURE s.write() LANGUAGE sql
    AS 'INSERT INTO s.events (note) SELECT md5(i::text) FROM generate_series(1, 5000) i';
}
setup { DO 'BEGIN PERFORM windowstream.sync(); PERFORM windowstream.pause(''s.v''); END'; }

teardown { DROP SCHEMA s CASCADE; }

session holder
step hold_snapshot { BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1 AS held; }
step release { COMMIT; }

session admin
step reindex_commits { REINDEX TABLE CONCURRENTLY windowstream.queue_commits; }
step reindex_parts { REINDEX TABLE CONCURRENTLY windowstream.queue_parts; }
step reindex_plainly { REINDEX TABLE windowstream.queue_commits; }
step rewrite { VACUUM FULL windowstream.queue_commits; }
step resume { DO 'BEGIN PERFORM windowstream.resume(''s.v''); END'; }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }
step count { SELECT n FROM s.v_live; }

session one
setup { SET windowstream.backlog_action = slow_writers; }
step one_begin { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step one_look { SELECT queued_rows FROM windowstream.backlog('s.v'); }
step one_write { CALL s.write(); }
step one_commit { COMMIT; }

session two
setup { SET windowstream.backlog_action = slow_writers; }
step two_begin { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step two_write { CALL s.write(); }
step two_commit { COMMIT; }

# The reindex has filled its new index, and waits for the snapshot.
permutation hold_snapshot reindex_commits(release) one_write release two_write resume sync count
permutation hold_snapshot reindex_parts(release) one_write release two_write resume sync count

# A transaction that has read the queue holds no lock on it.
permutation one_begin one_look one_write reindex_plainly rewrite one_commit resume sync count

# Serializable writers do not conflict over the queue.
permutation one_begin two_begin one_write two_write one_commit two_commit resume sync count
