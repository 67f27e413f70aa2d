\echo Use "CREATE EXTENSION windowstream" to load this file. \quit

-- Workers trust what they find in this schema, so only superusers may put anything there.
DO $$
BEGIN
    IF EXISTS (
        SELECT FROM pg_catalog.pg_namespace n,
                    LATERAL (SELECT n.nspowner
                             UNION ALL
                             SELECT grantee FROM pg_catalog.aclexplode(n.nspacl)
                             WHERE privilege_type OPERATOR(pg_catalog.=) 'CREATE') creator(role)
        WHERE n.nspname OPERATOR(pg_catalog.=) 'windowstream'
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_roles r
                          WHERE r.oid OPERATOR(pg_catalog.=) creator.role AND r.rolsuper))
    THEN
        RAISE 'an ordinary role owns schema "windowstream", or can create objects in it'
        USING ERRCODE = 'insufficient_privilege',
              HINT = 'Drop or rename the schema, and the extension will create its own.';
    END IF;
END $$;

GRANT USAGE ON SCHEMA windowstream TO PUBLIC;
