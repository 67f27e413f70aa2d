-- The SQL declarations of the options agree with the table in src/catalog/options.c.
CALL test.enter('options');

CREATE FUNCTION option_table(OUT name text, OUT type regtype, OUT default_value text,
                             OUT required boolean) RETURNS SETOF record
LANGUAGE c AS '$libdir/windowstream', 'windowstream_option_table';

-- An expression's value, as its type prints it.
CREATE FUNCTION value_of(expression text, type regtype) RETURNS text STRICT LANGUAGE plpgsql AS $$
DECLARE
    value text;
BEGIN
    EXECUTE format('SELECT (%s)::%s::text', expression, type) INTO value;
    RETURN value;
END $$;

CREATE VIEW defined AS
SELECT name, type, value_of(quote_nullable(default_value), type) AS default_value, required
FROM option_table();

CREATE VIEW arguments AS
SELECT proname, proargnames[n] AS name, type::regtype,
       value_of(pg_get_function_arg_default(p.oid, n::int), type) AS default_value
FROM pg_proc p, unnest(proargtypes) WITH ORDINALITY a(type, n)
WHERE p.oid IN ('windowstream.create_view'::regproc, 'windowstream.estimate'::regproc);

CREATE VIEW columns AS
SELECT attrelid::regclass AS relation, attname::text COLLATE "default" AS name,
       atttypid::regtype AS type, attnotnull
FROM pg_attribute
WHERE attrelid IN ('windowstream.view_catalog'::regclass, 'windowstream.views'::regclass)
  AND attnum > 0;

-- Every option is an argument of create_view, with the same type and default.
SELECT name, type, default_value FROM defined
EXCEPT SELECT name, type, default_value FROM arguments WHERE proname = 'create_view';

-- Every argument is an option, with the same type and default, except these.
SELECT proname, name FROM arguments a
WHERE NOT EXISTS (SELECT FROM defined d
                  WHERE (d.name, d.type, d.default_value) IS NOT DISTINCT FROM
                        (a.name, a.type, a.default_value))
ORDER BY 1, 2;

-- Every option is a column of the catalog and of windowstream.views.
SELECT relation, name, type FROM defined, (SELECT DISTINCT relation FROM columns) r
EXCEPT SELECT relation, name, type FROM columns;

-- The catalog refuses a null where the option does. A null time_zone is stored as the session's.
SELECT name FROM defined JOIN columns USING (name)
WHERE relation = 'windowstream.view_catalog'::regclass AND attnotnull <> required;

CALL test.leave();
