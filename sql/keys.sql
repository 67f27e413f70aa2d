-- Keys of any type group as PostgreSQL groups them.
CALL test.enter('keys');
CREATE EXTENSION citext SCHEMA keys;

CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
CREATE TYPE pair AS (a int, b text);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);

-- A source and two views for a key type. Each value, and NULL, comes in three transactions.
CREATE PROCEDURE try(type text, VARIADIC samples text[]) LANGUAGE plpgsql AS $$
DECLARE
    source name := 'by_' || trim(regexp_replace(lower(type), '\W+', '_', 'g'), '_');
    query text := format('SELECT k, count(*) FROM %I GROUP BY k, windowstream.', source);
BEGIN
    EXECUTE format('CREATE TABLE %I (ts timestamptz, k %s)', source, type);
    CALL create_view(source || '_hop', query || 'hop(ts, ''2 s'', ''4 s'')');
    CALL create_view(source || '_session', query || 'session(ts, ''1 s'')');
    COMMIT;
    FOREACH query IN ARRAY '{0, 1, 3}'::text[] LOOP
        EXECUTE format('INSERT INTO %I SELECT t(%s), CAST(s AS %s) FROM unnest($1) s',
                       source, query, split_part(type, ' COLLATE', 1))
            USING samples || NULL::text;
        COMMIT;
    END LOOP;
END $$;

CALL try('int2', '0', '-1', '32767', '-32768');
CALL try('int8', '0', '-1', '4294967296', '-9223372036854775808');
CALL try('boolean', 'true', 'false');
CALL try('text', '', ' ', 'a', 'A', 'a ', 'żółć', '日本語', repeat('long', 100), repeat('x', 127));
CALL try('text COLLATE "POSIX"', 'a', 'B');
CALL try('varchar(5)', 'a', 'a ', 'abcde');
CALL try('char(3)', 'a', 'a ', 'abc');
CALL try('name', 'a', 'b');
CALL try('bytea', '', '\x00', '\x0000', '\xff');
CALL try('uuid', '00000000-0000-0000-0000-000000000000', '00000000-0000-0000-0000-000000000001');
CALL try('date', '2024-01-01', 'infinity', '-infinity');
CALL try('timetz', '10:00+01', '09:00+00');
CALL try('numeric(6,2)', '1', '1.001', '-1', 'NaN');
CALL try('inet', '192.0.2.1', '192.0.2.1/24', '2001:db8::1');
CALL try('macaddr', '08:00:2b:01:02:03', '08:00:2b:01:02:04');
CALL try('jsonb', 'null', '{}', '{"a": 1, "b": 2}', '{"b": 2, "a": 1}');
CALL try('int[]', '{}', '{NULL}', '{1,2}', '{{1},{2}}', '[0:1]={1,2}');
CALL try('int4range', 'empty', '[1,2]', '[1,3)');
CALL try('mood', 'glad', 'sad');
CALL try('pair', '(1,a)', '(1,)', '(,)');
CALL try('positive', '1', '2');
-- These can be sorted but not hashed.
CALL try('money', '1', '-1');
CALL try('varbit', '', '0', '00', '1');
CALL try('tsvector', 'a b', 'b a', 'c');
SELECT * FROM differences(finish => true);

-- Values that are equal but not identical are one group, whichever of them names it.
CREATE TABLE alike (ts timestamptz, n numeric, f float8, span interval, ci citext, doc jsonb);
CALL create_view('by_alike', $$
    SELECT n, f, span, ci, doc, count(*) FROM alike
    GROUP BY n, f, span, ci, doc, windowstream.tumble(ts, '10 s') $$, lateness => '1 minute');
SELECT windowstream.sync() \gset
INSERT INTO alike VALUES (t(0), 1.0, '0', '1 day', 'Key', '1.0'), (t(0), 2, 'NaN', '1 mon', 'b', '2');
INSERT INTO alike VALUES (t(1), 1.00, '-0', '24 h', 'KEY', '1'), (t(1), 2.0, '-NaN', '30 d', 'B', '2');
SELECT windowstream.advance_watermark('by_alike', t(10)) \gset
INSERT INTO alike VALUES (t(2), 1, '0', '1440 min', 'key', '1.00');
SELECT windowstream.sync() \gset
SELECT n::int, count FROM by_alike ORDER BY 1;
SELECT n::int, count FROM by_alike_live ORDER BY 1;
DELETE FROM definitions;

-- Several keys, expressions, long keys that compress, and enough groups to make tables grow.
CREATE TABLE events (ts timestamptz, a text, b text, i int, doc jsonb);
CALL create_view('by_two', $$
    SELECT b, count(*), a FROM events GROUP BY a, b, windowstream.tumble(ts, '10 s') $$);
CALL create_view('by_expressions', $$
    SELECT i % 3 AS rest, doc->>'tag' AS tag, i > 5 AS large, count(*) FROM events
    GROUP BY i % 3, doc->>'tag', i > 5, windowstream.tumble(ts, '10 s') $$);
CALL create_view('by_many', $$
    SELECT i, count(*) FROM events GROUP BY i, windowstream.tumble(ts, '10 s') $$);
INSERT INTO events VALUES (t(0), 'ab', 'c'), (t(0), 'a', 'bc'), (t(0), NULL, 'a'), (t(0), 'a', NULL),
                          (t(0), '', NULL), (t(0), NULL, NULL), (t(0), repeat('z', 2500), 'z');
INSERT INTO events SELECT t(i / 2000), NULL, NULL, i % 15000, jsonb_build_object('tag', i % 4)
FROM generate_series(1, 30000) i;
INSERT INTO events VALUES (t(15), repeat('z', 2500), 'z');
SELECT * FROM differences(finish => true);

-- An object may be renamed or dropped while a window or the queue holds it.
CREATE TABLE audit (ts timestamptz, relation regclass);
CREATE TABLE doomed ();
CREATE TABLE old_name ();
CALL create_view('by_relation', $$
    SELECT relation, count(*) FROM audit GROUP BY relation, windowstream.tumble(ts, '10 s') $$);
INSERT INTO audit VALUES (t(0), 'doomed'), (t(0), 'old_name'), (t(0), 0);
SELECT windowstream.sync() \gset
SELECT windowstream.pause('by_relation') \gset
INSERT INTO audit SELECT t(1), relation FROM audit;
DROP TABLE doomed;
ALTER TABLE old_name RENAME TO new_name;
INSERT INTO audit SELECT t(2), relation FROM audit;
SELECT windowstream.resume('by_relation') \gset
SELECT * FROM differences(finish => true);

-- Also inside an array or a row, and if another object takes the name, or several share it.
CREATE TYPE mention AS (gone int, relation regclass, note text, others regclass[]);
ALTER TYPE mention DROP ATTRIBUTE gone;
CREATE TABLE log ();
CREATE TEXT SEARCH CONFIGURATION dialect (COPY = english);
CREATE TABLE mentions (ts timestamptz, relation regclass, relations regclass[], mentions mention[],
                       language regconfig, functions regproc[]);
CALL create_view('by_mention', $$
    SELECT relation, relations, mentions, language, functions, count(DISTINCT (relation, 1))
    FROM mentions
    GROUP BY relation, relations, mentions, language, functions, windowstream.tumble(ts, '10 s') $$);
INSERT INTO mentions VALUES
    (t(0), 'log', '[0:1][1:2]={{log,NULL},{0,audit}}', ARRAY[('log', '1 "a"', '{log}')::mention, NULL],
     'dialect', ARRAY['abs(int)'::regprocedure::regproc]),
    (t(0), NULL, '{}', ARRAY[(NULL, NULL, NULL)::mention], 'english', NULL);
SELECT windowstream.sync() \gset
SELECT windowstream.pause('by_mention') \gset
INSERT INTO mentions TABLE mentions;
ALTER TABLE log RENAME TO old_log;
CREATE TABLE log ();
ALTER TEXT SEARCH CONFIGURATION dialect RENAME TO patois;
INSERT INTO mentions TABLE mentions;
SELECT windowstream.resume('by_mention') \gset
SELECT * FROM differences(finish => true);

-- A dump cannot name the operator that these constructs use, unless it is built in.
CREATE TABLE mails (ts timestamptz, sender citext, subject text);
CREATE TABLE senders (sender citext PRIMARY KEY);
SELECT windowstream.create_view('unnamed', $$
    SELECT count(nullif(sender, 'a')) AS a, count(nullif(subject, 'a')) AS built_in,
           sum(CASE sender WHEN 'a' THEN 1 END) AS b, sum(CASE WHEN sender = 'a' THEN 1 END) AS named
    FROM mails JOIN senders USING (sender) WHERE sender IS NOT DISTINCT FROM 'a'
    GROUP BY windowstream.tumble(ts, '10 s') $$) \gset

CALL test.leave();
