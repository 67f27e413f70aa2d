
-- For pg_dump by the database's owner. It reaches the tables through catalog/dump.c.
GRANT SELECT ON SEQUENCE windowstream.view_ids TO pg_database_owner;
