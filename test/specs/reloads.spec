# A table that is rewritten, or truncated and filled again, looks empty to a snapshot from before.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, k int DEFAULT 1);
    CREATE TABLE s.names (k int PRIMARY KEY, name text) PARTITION BY LIST (k);
    CREATE TABLE s.names_1 PARTITION OF s.names DEFAULT;
    CREATE TABLE s.sizes (k int PRIMARY KEY) PARTITION BY LIST (k);
    CREATE TABLE s.sizes_1 PARTITION OF s.sizes DEFAULT;
    INSERT INTO s.names VALUES (1, 'one');
    INSERT INTO s.sizes VALUES (1);
    INSERT INTO s.events VALUES ('2024-01-01 00:00:01Z'), ('2024-01-01 00:00:11Z');
    SELECT windowstream.create_view('s.v', $$
        SELECT name, count(*) AS n FROM s.events JOIN s.names USING (k)
        GROUP BY name, windowstream.tumble(ts, '10 s') $$,
        watermark_delay => '0', allowed_lateness => '0');

    CREATE TABLE s.posts (ts timestamptz, id int PRIMARY KEY, parent int) PARTITION BY LIST (id);
    CREATE TABLE s.posts_1 PARTITION OF s.posts FOR VALUES IN (1);
    CREATE TABLE s.posts_2 PARTITION OF s.posts DEFAULT;
    INSERT INTO s.posts VALUES ('2024-01-01 00:00:01Z', 1, 1);
    SELECT windowstream.create_view('s.replies', $$
        SELECT count(*) AS n FROM s.posts r JOIN s.posts p ON p.id = r.parent
        GROUP BY windowstream.tumble(r.ts, '10 s') $$);
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session loader
step reload { BEGIN; TRUNCATE s.names_1; INSERT INTO s.names_1 VALUES (1, 'one'); }
step reload_new { BEGIN; TRUNCATE s.sizes_1; INSERT INTO s.sizes_1 VALUES (1); }
step reload_stream { BEGIN; TRUNCATE s.posts_1; INSERT INTO s.posts_1 VALUES ('2024-01-01 00:00:01Z', 1, 1); }
step rewrite { BEGIN; ALTER TABLE s.v ADD noise float8 DEFAULT random(); }
step commit { COMMIT; }

session owner
step pause { SELECT windowstream.pause('s.v'); }
step verify { SELECT in_view, in_source FROM windowstream.verify('s.v'); }
step reconcile { SELECT windowstream.reconcile('s.v', force => true); }
step look_closed { SELECT name, n FROM s.v; }
step join_new
{
    SELECT windowstream.replace_view('s.v', $$
        SELECT name, count(*) AS n FROM s.events JOIN s.names USING (k) JOIN s.sizes USING (k)
        GROUP BY name, windowstream.tumble(ts, '10 s') $$);
}
step write { INSERT INTO s.events VALUES ('2024-01-01 00:00:12Z'); }
step reply { INSERT INTO s.posts_2 VALUES ('2024-01-01 00:00:02Z', 2, 1); }
step look_replies
{
    DO 'BEGIN PERFORM windowstream.sync(); END';
    SELECT count(*) AS quarantined FROM s.replies_quarantine;
}

# Gives the worker time to meet the lock. The result does not depend on whether it does.
step linger { DO 'BEGIN PERFORM pg_sleep(0.2); END'; }
step look
{
    DO 'BEGIN PERFORM windowstream.sync(); END';
    SELECT name, n, (SELECT count(*) FROM s.v_quarantine) AS quarantined
    FROM s.v_live ORDER BY window_start;
}

# For a running view these would wait for the worker, which the tester cannot see.
permutation pause reload verify commit
permutation pause rewrite reconcile commit look_closed

permutation reload_new join_new commit look
permutation reload write linger commit look
permutation reload_stream reply linger commit look_replies
