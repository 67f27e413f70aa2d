-- What capture costs a writer in locks, memory and WAL.
CALL test.enter('writer_costs');

CREATE TABLE events (ts timestamptz, k int, note text, v bigint);
CALL create_view('totals', $$
    SELECT k, count(v), sum(v), sum(hashtext(note)) AS notes FROM events
    GROUP BY k, windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync() \gset

-- A serializable writer takes no predicate lock, even when it looks at the backlog.
\c
SET client_min_messages = warning;
SET search_path = writer_costs, test;
SET windowstream.backlog_action = slow_writers;
BEGIN ISOLATION LEVEL SERIALIZABLE;
INSERT INTO events SELECT t(0), 0, md5(i::text) FROM generate_series(1, 5000) i;
SELECT queued_rows FROM windowstream.backlog('totals');
SELECT relation::regclass FROM pg_locks WHERE mode = 'SIReadLock' AND pid = pg_backend_pid();
COMMIT;
RESET windowstream.backlog_action;

-- Savepoints that are never released share the rows from before them.
CREATE FUNCTION transaction_bytes() RETURNS numeric
RETURN (SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'TopTransactionContext');
\set ECHO none
BEGIN;
SELECT format('SAVEPOINT s%s', i),
       format('INSERT INTO events SELECT t(0), i %% 3, nullif(repeat(''x'', i %% 5), ''''), nullif(i * %s, 0)
               FROM generate_series(0, %s) i', i, CASE WHEN i % 100 = 0 THEN 700 ELSE 4 END)
FROM generate_series(1, 1000) i \gexec
\set ECHO all
SELECT transaction_bytes() < 1000 * 2000 AS small;

-- Each rollback finds its own rows again.
ROLLBACK TO s950;
INSERT INTO events SELECT t(0), 1, 'a', i FROM generate_series(1, 1500) i;
ROLLBACK TO s949;
RELEASE s800;
ROLLBACK TO s650;
SAVEPOINT wider;
SELECT windowstream.create_view('other', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
INSERT INTO events VALUES (t(0), 2, 'b', -1);
ROLLBACK TO wider;
INSERT INTO events VALUES (t(0), 2, 'c', NULL);
COMMIT;
SELECT * FROM differences();

-- Savepoints keep no copies of large rows.
CREATE TABLE notes AS SELECT string_agg(md5(i::text), '') AS note FROM generate_series(1, 3000) i;
\set ECHO none
BEGIN;
SELECT format('SAVEPOINT s%s', i), format('INSERT INTO events SELECT t(0), 1, note, %s FROM notes', i)
FROM generate_series(1, 50) i \gexec
\set ECHO all
SELECT transaction_bytes() < 1000 * 2000 AS small;
ROLLBACK TO s40;
INSERT INTO events VALUES (t(0), 2, 'd', 1);
COMMIT;
SELECT * FROM differences();

-- A large value that the table compresses is compressed in the queue too.
SELECT windowstream.pause('totals') \gset
INSERT INTO events VALUES (t(0), 0, 'small'), (t(0), 0, repeat('large', 1000000));
SELECT sum(pg_column_size(data)) < 500000 AS compressed
FROM (SELECT xmin, data FROM windowstream.queue_parts
      UNION ALL SELECT xmin, data FROM windowstream.queue_commits) q
WHERE q.xmin = (SELECT xmin FROM events WHERE note = 'small') AND length(data) > 10000;
INSERT INTO events SELECT * FROM events WHERE note IN ('small', repeat('large', 1000000));
SELECT windowstream.resume('totals') \gset
SELECT * FROM differences(finish => true);

CALL test.leave();
