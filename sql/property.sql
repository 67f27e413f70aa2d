-- Random windows, options, keys, aggregates, disorder and transactions; see test/lib/property.sql.
-- It raises at the first seed whose view differs from the model.
CALL test.properties(1, 50);
