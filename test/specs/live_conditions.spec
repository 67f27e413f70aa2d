# Conditions on the live view: when an update is checked again, and between a cursor's probes.

setup
{
    SET client_min_messages = warning;
    CREATE SCHEMA s;
    CREATE TABLE s.events (ts timestamptz, k int);
    CREATE TABLE s.accounts (id int, k int, total bigint);
    INSERT INTO s.accounts VALUES (1, 1, 0), (2, 2, 0);
    INSERT INTO s.events SELECT '2024-01-01Z', k FROM generate_series(1, 3) k, generate_series(1, k);
    ANALYZE s.accounts;
    SELECT windowstream.create_view('s.v', $$
        SELECT k, count(*) AS n FROM s.events GROUP BY k, windowstream.tumble(ts, '10 s') $$);
}
setup { DO 'BEGIN PERFORM windowstream.sync(); END'; }

teardown { DROP SCHEMA s CASCADE; }

session writer
step touch { BEGIN; UPDATE s.accounts SET total = 100; }
step move { UPDATE s.accounts SET k = 3 WHERE id = 2; }
step commit { COMMIT; }
step more { INSERT INTO s.events VALUES ('2024-01-01Z', 2), ('2024-01-02Z', 2); }
step sync { DO 'BEGIN PERFORM windowstream.sync(); END'; }

session reader
step by_join { UPDATE s.accounts a SET total = total + n FROM s.v_live l WHERE l.k = a.k; }
step by_subquery { UPDATE s.accounts a SET total = total + (SELECT n FROM s.v_live WHERE k = a.k); }
step lock { SELECT id, total, n FROM s.accounts a JOIN s.v_live USING (k) ORDER BY id FOR UPDATE OF a; }
step look { SELECT * FROM s.accounts ORDER BY id; }
step cursor
{
    BEGIN;
    DECLARE c CURSOR FOR SELECT i, (SELECT sum(n) FROM s.v_live WHERE k = i) FROM generate_series(1, 3) i;
    FETCH c;
}
step fetch { FETCH ALL c; }
step close { COMMIT; }

permutation touch by_join commit look
permutation touch move by_join commit look
permutation touch move by_subquery commit look
permutation touch lock commit
permutation cursor more sync fetch close
