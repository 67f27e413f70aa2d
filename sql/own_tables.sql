-- What an administrator may do to the extension's own tables.
CALL test.enter('own_tables');

CREATE TABLE events (ts timestamptz, k int, v int);
CREATE PROCEDURE write() LANGUAGE sql AS
'INSERT INTO events SELECT t(0), i % 10, i FROM generate_series(1, 3000) i';
CREATE VIEW own AS
SELECT c.oid::regclass AS relation, relname, attname FROM pg_class c
JOIN pg_attribute ON attrelid = c.oid AND attnum = 1
WHERE relnamespace = 'windowstream'::regnamespace AND relkind = 'r';

-- Indexes of every sort are kept up, with the rights of the table's owner.
CREATE FUNCTION private(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
REVOKE ALL ON FUNCTION private FROM PUBLIC;
\set ECHO none
SELECT format('CREATE INDEX extra_%s_%s ON %s %s', kind, relname, relation, format(definition, attname))
FROM own, (VALUES ('plain', '(%I)'), ('expression', '(private(%I::text))'), ('brin', 'USING brin (%I)'),
                  ('partial', '(%I) WHERE %1$I IS NOT NULL')) i(kind, definition) \gexec
\set ECHO all
CREATE INDEX extra_generation ON windowstream.progress USING brin (generation);
CALL create_view('totals', $$ SELECT k, sum(v) FROM events GROUP BY k, windowstream.tumble(ts, '1 min') $$);
SELECT * FROM differences(finish => false) WHERE difference <> 'nothing to compare';
SELECT windowstream.pause('totals') \gset
CREATE ROLE regress_writer;
GRANT USAGE ON SCHEMA own_tables TO regress_writer;
GRANT INSERT ON events TO regress_writer;
SET ROLE regress_writer;
CALL write();
RESET ROLE;
SELECT stream_id FROM windowstream.streams WHERE stream = 'events'::regclass \gset
SET enable_seqscan = off;
SELECT count(*) FROM windowstream.queue_commits WHERE private(stream_id::text) = :'stream_id';
RESET enable_seqscan;
SELECT windowstream.resume('totals') \gset
SELECT * FROM differences();
\set ECHO none
SELECT format('DROP INDEX %s', oid::regclass) FROM pg_class
WHERE relnamespace = 'windowstream'::regnamespace AND relname ^@ 'extra_' \gexec
\set ECHO all
DROP OWNED BY regress_writer;
DROP ROLE regress_writer;

-- Rows move under a running view.
\set ECHO none
SELECT format(statement, relation, relname), 'CALL write()'
FROM own, unnest('{VACUUM FULL %s, CLUSTER %s USING %s_pkey}'::text[]) statement
WHERE relname IN ('progress', 'checkpoints', 'queue_commits', 'queue_parts', 'queue_floors') \gexec
SELECT format('ALTER TABLE %s SET WITHOUT CLUSTER', relation) FROM own \gexec
\set ECHO all
SELECT * FROM differences();
SELECT last_error FROM windowstream.stats;

-- They stay logged heap tables.
CREATE ACCESS METHOD regress_other TYPE TABLE HANDLER heap_tableam_handler;
ALTER TABLE windowstream.queue_parts SET ACCESS METHOD regress_other;
ALTER TABLE windowstream.queue_parts SET UNLOGGED;
ALTER SEQUENCE windowstream.view_ids SET UNLOGGED;
DROP ACCESS METHOD regress_other;

-- A tool that follows a table by a trigger would miss rows.
CREATE TRIGGER repack AFTER UPDATE ON windowstream.progress
FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();

-- A writer that cannot find the queue does not commit.
BEGIN;
INSERT INTO events VALUES (t(0), 1, 1);
ALTER TABLE windowstream.queue_commits RENAME TO mislaid;
COMMIT;

-- A commit that goes missing stops the view, and so does a part.
SELECT windowstream.pause('totals') \gset
CALL write();
CALL write();
CREATE TABLE lost AS SELECT * FROM windowstream.queue_commits WHERE stream_id = :stream_id
ORDER BY number DESC OFFSET 1 LIMIT 1;
DELETE FROM windowstream.queue_commits WHERE spool = (SELECT spool FROM lost);
SELECT windowstream.resume('totals') \gset
SELECT error_text('SELECT windowstream.sync()') ~ 'queue lacks a committed transaction' AS says_so;
CREATE TABLE lost_part AS SELECT * FROM windowstream.queue_parts WHERE spool = (SELECT spool FROM lost) AND part = 1;
DELETE FROM windowstream.queue_parts WHERE spool = (SELECT spool FROM lost) AND part = 1;
INSERT INTO windowstream.queue_commits TABLE lost;
SELECT error_text('SELECT windowstream.sync()') ~ 'next queued chunk is missing' AS says_so;
INSERT INTO windowstream.queue_parts TABLE lost_part;
SELECT * FROM differences(finish => true);

CALL test.leave();
