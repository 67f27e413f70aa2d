-- Random windows, keys, aggregates, disorder and transaction sizes; see test/lib/property.sql.
-- It raises at the first seed whose view differs from the model.
CALL test.properties(1, 60);
