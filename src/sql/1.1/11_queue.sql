
-- Release 1.0 added the queue's rows to no index but the primary key, and so not to the copy that
-- REINDEX CONCURRENTLY builds. A reindex that was cancelled has also left its copy behind.
DO $$
DECLARE
    leftover regclass;
BEGIN
    FOR leftover IN
        SELECT indexrelid FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indrelid IN (SELECT unnest(ARRAY[oid, reltoastrelid]) FROM pg_class
                           WHERE oid IN ('windowstream.queue_commits'::regclass,
                                         'windowstream.queue_parts'::regclass))
          AND NOT indisvalid AND relname ~ '_cc(new|old)\d*$'
    LOOP
        EXECUTE format('DROP INDEX %s', leftover);
    END LOOP;
END $$;

REINDEX TABLE windowstream.queue_parts;

-- Gives captured tables the triggers that count changes, and mends the commits: see mend.c.
CREATE FUNCTION windowstream.upgrade_queues() RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_upgrade_queues';
SELECT windowstream.upgrade_queues();
DROP FUNCTION windowstream.upgrade_queues();

REINDEX TABLE windowstream.queue_commits;

-- What trimming did not see when it removed a commit, or a whole queue. Stream 0 is the marker.
DELETE FROM windowstream.queue_commits c
WHERE stream_id <> 0
  AND NOT EXISTS (SELECT FROM windowstream.streams s WHERE s.stream_id = c.stream_id);
DELETE FROM windowstream.queue_parts p
WHERE NOT EXISTS (SELECT FROM windowstream.queue_commits c WHERE c.spool = p.spool);

-- A dump of a damaged queue can hold a commit's number twice.
CREATE FUNCTION windowstream.set_aside_duplicate() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_set_aside_duplicate';
REVOKE ALL ON FUNCTION windowstream.set_aside_duplicate() FROM PUBLIC;
CREATE TRIGGER set_aside_duplicate BEFORE INSERT ON windowstream.queue_commits
FOR EACH ROW EXECUTE FUNCTION windowstream.set_aside_duplicate();
ALTER TABLE windowstream.queue_commits ENABLE ALWAYS TRIGGER set_aside_duplicate;
