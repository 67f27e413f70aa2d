
-- The library writes its tables as heap tables, whatever default_table_access_method was.
DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN
        SELECT c.oid FROM pg_class c JOIN pg_am a ON a.oid = c.relam
        WHERE relnamespace = 'windowstream'::regnamespace AND relkind = 'r' AND amname <> 'heap'
    LOOP
        EXECUTE format('ALTER TABLE %s SET ACCESS METHOD heap', relation);
    END LOOP;
END $$;

-- True if the commit before had committed when this one was numbered. A gap there is no abort.
ALTER TABLE windowstream.queue_commits ADD follows_commit boolean NOT NULL DEFAULT false;
