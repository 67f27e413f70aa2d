
-- Each of the tables above ignores a subscription's rows, and wakes the workers after a restore.
CREATE FUNCTION windowstream.skip_replicated() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_skip_replicated';
CREATE FUNCTION windowstream.announce_load() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_announce_load';
REVOKE ALL ON FUNCTION windowstream.skip_replicated(), windowstream.announce_load() FROM PUBLIC;

DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN SELECT unnest(extconfig) FROM pg_extension WHERE extname = 'windowstream' LOOP
        CONTINUE WHEN (SELECT relkind FROM pg_class WHERE oid = relation) <> 'r';
        EXECUTE format('CREATE TRIGGER skip_replicated BEFORE INSERT OR UPDATE OR DELETE ON %s
                        FOR EACH ROW EXECUTE FUNCTION windowstream.skip_replicated()', relation);
        EXECUTE format('ALTER TABLE %s ENABLE REPLICA TRIGGER skip_replicated', relation);
        EXECUTE format('CREATE TRIGGER announce_load AFTER INSERT ON %s
                        EXECUTE FUNCTION windowstream.announce_load()', relation);
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER announce_load', relation);
    END LOOP;
END $$;
