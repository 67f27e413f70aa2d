
CREATE FUNCTION windowstream.ignore_replicated() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_ignore_replicated';

-- Closes the extension's tables to ordinary roles, whatever the default privileges are, and to the
-- rows of another installation, which a FOR ALL TABLES publication sends.
DO $$
DECLARE
    relation record;
    grantee text;
BEGIN
    FOR relation IN
        SELECT c.oid::regclass AS name, relkind, relowner, relacl
        FROM pg_catalog.pg_class c
        WHERE relnamespace = 'windowstream'::regnamespace AND relkind IN ('r', 'S')
    LOOP
        FOR grantee IN
            SELECT DISTINCT CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
            FROM pg_catalog.aclexplode(relation.relacl) a WHERE a.grantee <> relation.relowner
        LOOP
            EXECUTE format('REVOKE ALL ON %s FROM %s', relation.name, grantee);
        END LOOP;
        CONTINUE WHEN relation.relkind = 'S';
        EXECUTE format('CREATE OR REPLACE TRIGGER ignore_replicated '
                       'BEFORE INSERT OR UPDATE OR DELETE ON %s '
                       'FOR EACH ROW EXECUTE FUNCTION windowstream.ignore_replicated()', relation.name);
        EXECUTE format('ALTER TABLE %s ENABLE REPLICA TRIGGER ignore_replicated', relation.name);
    END LOOP;
END $$;
