
-- "name=value" for each setting of the creator's session that can change a result. A view of
-- release 1.0 has none, and keeps the search path "pg_catalog, pg_temp".
ALTER TABLE windowstream.view_catalog ADD COLUMN settings text[];
