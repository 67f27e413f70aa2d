-- Creates the extension, and the helpers in schema "test" that the other files use.
\set ECHO none
\getenv checkout PG_ABS_SRCDIR
\i :checkout/test/lib/helpers.sql
\i :checkout/test/lib/property.sql
\set ECHO all
-- The comparisons must be able to fail.
CREATE TEMP TABLE sample AS SELECT 1 AS k, 1.0 AS exact, 1::float8 AS rough;
SELECT test.compare('sample', 'SELECT 1 AS k, 1.0 AS exact, 1 + 1e-12::float8 AS rough');
SELECT test.compare('sample', 'SELECT 1 AS k, 1.0 AS exact, 1.001::float8 AS rough');
SELECT test.compare('sample', 'SELECT 1::int8 AS k, 1.00 AS exact, 1::float8 AS rough');
SELECT test.diff('VALUES (1), (1)', 'VALUES (1), (2)');
SELECT test.diff('SELECT WHERE false', 'SELECT WHERE false');
