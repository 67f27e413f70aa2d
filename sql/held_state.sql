-- What a view has stored keeps its meaning: DDL that would change it is refused.
CALL test.enter('held_state');

-- Row types, by every statement that can change their fields.
CREATE DOMAIN zip AS int;
CREATE TYPE shape AS (city text, zip int);
CREATE TABLE parent (city text);
CREATE TABLE place (zip zip) INHERITS (parent);
CREATE TABLE typed OF shape;
CREATE VIEW shown AS SELECT 'x'::text AS city;
CREATE TABLE made (n int);
CREATE TABLE events (ts timestamptz, p place, ts_ typed[], s shown, n int);
CALL create_view('rows', $$
    SELECT p, count(ts_) AS typed, count(s) AS shown, count(DISTINCT ROW(n)::made) AS made
    FROM events GROUP BY p, windowstream.tumble(ts, '10 s') $$);
INSERT INTO events VALUES (t(1), ('x', 1), '{"(x,1)"}', ROW('x'), 1);
SELECT windowstream.sync() \gset
SELECT statement, split_part(error_text(statement), '  ', 1) AS error FROM unnest(ARRAY[
    'ALTER TABLE place ADD COLUMN country text',
    'ALTER TABLE place DROP COLUMN zip',
    'ALTER TABLE parent ADD COLUMN country text',
    'ALTER TABLE parent DROP COLUMN city',
    'DROP DOMAIN zip CASCADE',
    'ALTER TYPE shape ADD ATTRIBUTE country text CASCADE',
    'ALTER TYPE shape DROP ATTRIBUTE zip CASCADE',
    'CREATE OR REPLACE VIEW shown AS SELECT ''x''::text AS city, 1 AS zip',
    'ALTER TABLE made ADD m bigint']) statement;

-- These change no stored value.
ALTER TABLE place RENAME zip TO code;
ALTER TABLE place ADD CHECK (code > 0);
CREATE OR REPLACE VIEW shown AS SELECT 'y'::text AS city;
ALTER TABLE events ADD COLUMN note text;
INSERT INTO events VALUES (t(2), ('x', 1), NULL, NULL, 2);
SELECT * FROM differences(finish => true);
SELECT windowstream.drop_view('rows') \gset
ALTER TABLE place ADD COLUMN country text;
DROP TABLE events;
TRUNCATE definitions;

-- An enum inside the row that a function's OUT parameters make.
CREATE TYPE color AS ENUM ('red');
CREATE FUNCTION parse(word text, OUT color color, OUT letters int) IMMUTABLE LANGUAGE plpgsql AS
    'BEGIN color := word; letters := length(word); END';
CREATE TABLE words (ts timestamptz, word text);
SELECT windowstream.create_view('parsed', $$
    SELECT jsonb_agg(parse(word)) FROM words GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
SELECT split_part(error_text($$ ALTER TYPE color RENAME VALUE 'red' TO 'pink' $$), '  ', 1) AS error;
SELECT windowstream.drop_view('parsed') \gset

-- A domain inside a stored value is not checked again, as it would not be in a table.
CREATE FUNCTION lowest() RETURNS int IMMUTABLE RETURN -10;
CREATE FUNCTION is_fine(int) RETURNS bool IMMUTABLE LANGUAGE plpgsql AS
    'BEGIN RETURN $1 > lowest(); END';
CREATE DOMAIN amount AS int CHECK (is_fine(VALUE));
CREATE DOMAIN label AS text COLLATE "C";
CREATE DOMAIN area AS box;
CREATE TYPE labels AS RANGE (SUBTYPE = label);
CREATE TYPE line_item AS (gone int, amounts amount[], label label, page xml);
ALTER TYPE line_item DROP ATTRIBUTE gone;
CREATE TABLE events (ts timestamptz, amounts amount[], areas area[], items line_item[],
                     span labels, spans labels_multirange);
CALL create_view('domains', $$
    SELECT amounts, span, spans, array_agg(areas::text) AS areas, array_agg(items)::text AS items
    FROM events GROUP BY amounts, span, spans, windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
SELECT windowstream.pause('domains') \gset
INSERT INTO events VALUES
    (t(1), '[0:1][2:3]={{-1,NULL},{2,3}}', '{(1,1),(0,0);(3,3),(2,2)}',
     ARRAY[('{-1}', E'a "b", (c) \\', 'some <b/> text')::line_item, (NULL, NULL, NULL)::line_item, NULL],
     labels('a"(', E'b\\]', '(]'), labels_multirange(labels(NULL, ''), labels('a)"', 'b,['), labels('c', NULL))),
    (t(2), '{}', '{}', ARRAY[('{}', '', '')::line_item], 'empty', '{}');
ALTER DOMAIN amount ADD CHECK (VALUE > 0) NOT VALID;
ALTER DOMAIN label ADD CHECK (VALUE = 'only') NOT VALID;
ALTER DOMAIN area ADD CHECK (VALUE IS NULL) NOT VALID;
SELECT windowstream.resume('domains') \gset
SELECT * FROM differences(finish => true);
SELECT windowstream.drop_view('domains') \gset
DROP TABLE events;
TRUNCATE definitions;

-- An aggregate's state cannot change while a view holds some.
CREATE TABLE events (ts timestamptz, v int);
CREATE FUNCTION whole(bigint) RETURNS numeric IMMUTABLE RETURN $1;
CREATE FUNCTION doubled(bigint) RETURNS numeric IMMUTABLE RETURN 2 * $1;
CREATE FUNCTION add(float8, int) RETURNS float8 IMMUTABLE RETURN $1 + $2;
CREATE FUNCTION whole(float8) RETURNS numeric IMMUTABLE RETURN $1;
CREATE FUNCTION define(name text, clauses text) RETURNS text
RETURN format('CREATE OR REPLACE AGGREGATE %s(int) (%s)', name, clauses);
\set by_bigint '''STYPE = bigint, SFUNC = int84pl, COMBINEFUNC = int8pl, INITCOND = 0, FINALFUNC = whole'''
\set by_float '''STYPE = float8, SFUNC = add, COMBINEFUNC = float8pl, INITCOND = 0, FINALFUNC = whole'''
SELECT define('total', :by_float), define('kept', replace(:by_float, 'COMBINEFUNC = float8pl,', '')) \gexec
CALL create_view('totals', $$ SELECT total(v), kept(v) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
SELECT define('total', :by_bigint) \gexec
INSERT INTO events VALUES (t(1), 1000);
SELECT windowstream.sync() \gset
SELECT error_text(define('total', :by_float));
SELECT outcome(define('total', clauses)), error_text(define('total', clauses)) LIKE 'cannot change the state%' AS says_so
FROM (VALUES (replace(:by_bigint, 'int84pl', 'int84mi')), (replace(:by_bigint, 'int8pl', 'int8larger')),
             (replace(:by_bigint, '= 0', '= 1')), (replace(:by_bigint, 'COMBINEFUNC = int8pl,', ''))) changes(clauses);
SELECT error_text(define('kept', :by_bigint)) LIKE 'cannot change the state%' AS gains_state;

-- The same definition, another final function, and any change to one whose rows are kept, can.
SELECT define('total', :by_bigint), define('total', replace(:by_bigint, 'whole', 'doubled')),
       define('kept', replace(:by_bigint, 'COMBINEFUNC = int8pl,', '')) \gexec
INSERT INTO events VALUES (t(2), 1);
SELECT * FROM differences();

-- If DDL gets past the event triggers, the state is not read, and can be rebuilt.
ALTER EVENT TRIGGER windowstream_after_ddl DISABLE;
SELECT define('total', :by_float) \gexec
ALTER EVENT TRIGGER windowstream_after_ddl ENABLE ALWAYS;
INSERT INTO events VALUES (t(3), 1);
SELECT error_text('SELECT windowstream.sync(''totals'')') LIKE '%does not fit%replace_view%' AS stops,
       error_text('TABLE totals_live') LIKE '%does not fit%replace_view%' AS hides;
SELECT windowstream.replace_view('totals', query) FROM definitions \gset
SELECT * FROM differences();
SELECT total, kept FROM totals_live;

CALL test.leave();
