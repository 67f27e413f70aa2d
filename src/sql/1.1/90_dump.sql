
-- pg_dump reads this even for --schema-only. It tells no more than the definitions' names do.
-- For the tables, see ddl/dump.c.
GRANT SELECT ON SEQUENCE windowstream.view_ids TO PUBLIC;
