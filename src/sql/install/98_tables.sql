
-- Closes the extension's tables to ordinary roles, whatever the default privileges are.
DO $$
DECLARE
    relation regclass;
    grantee text;
BEGIN
    FOR relation, grantee IN
        SELECT DISTINCT c.oid, CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
        FROM pg_catalog.pg_class c, pg_catalog.aclexplode(relacl) a
        WHERE relnamespace = 'windowstream'::regnamespace AND relkind IN ('r', 'S')
          AND a.grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', relation, grantee);
    END LOOP;
END $$;
