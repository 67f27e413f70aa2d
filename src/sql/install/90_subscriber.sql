
-- A subscription must not bring another installation's rows into any of the tables above.
CREATE FUNCTION windowstream.skip_replicated() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_skip_replicated';
REVOKE ALL ON FUNCTION windowstream.skip_replicated() FROM PUBLIC;

DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN SELECT unnest(extconfig) FROM pg_extension WHERE extname = 'windowstream' LOOP
        CONTINUE WHEN (SELECT relkind FROM pg_class WHERE oid = relation) <> 'r';
        EXECUTE format('CREATE TRIGGER skip_replicated BEFORE INSERT OR UPDATE OR DELETE ON %s
                        FOR EACH ROW EXECUTE FUNCTION windowstream.skip_replicated()', relation);
        EXECUTE format('ALTER TABLE %s ENABLE REPLICA TRIGGER skip_replicated', relation);
    END LOOP;
END $$;
