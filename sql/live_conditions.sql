-- Every spelling of a condition on a live view gives the same rows as filtering afterwards.
CALL test.enter('live_conditions');
\set ECHO none
\getenv checkout PG_ABS_SRCDIR
\i :checkout/test/lib/live_reads.sql
\set ECHO all
SET jit = off;

-- Keys of many types. Each is stored as "stored", and asked for as each of "sought".
CREATE EXTENSION citext SCHEMA live_conditions;
CALL create_nocase();
CREATE TYPE mood AS ENUM ('low', 'high', 'odd');
CREATE TYPE pair AS (n numeric, m mood);
CREATE DOMAIN small AS int CHECK (VALUE < 100);
CREATE TABLE types (id serial, type text, stored text[], sought text[]);
INSERT INTO types (type, stored, sought) VALUES
    ('int2', '{-1,7}', '{-1,65535,-1::int8,7::int2}'),
    ('int4', '{-1,7}', '{-1::int2,4294967303,7::int8,7.0,7::oid}'),
    ('int8', '{-1,5000000000}', '{-1,-1::int2,5000000000}'),
    ('small', '{1,7}', '{1,700,7::small}'),
    ('bool', '{t,f}', '{true,false}'),
    ('numeric', '{1.0,NaN}', $${1,1.000,'NaN'::numeric,1::float8}$$),
    ('float4', '{-0,0.1,NaN}', $${0,0.1,0.1::float4,1e300::float8,'NaN'::float8}$$),
    ('float8', '{0,0.5}', $${'-0'::float8,0.5::float4}$$),
    ('text', '{a,A,""}', $${'a','a'::varchar,'A'::name,"'a ' ::char(2)",''::text,"'a' COLLATE nocase"}$$),
    ('varchar(5)', '{a,"a "}', $${'a','a'::text,'a'::char(3),'abcdefgh'}$$),
    ('char(3)', '{a,b}', $${'a',"'a    '::char(5)",'b'::text}$$),
    ('name', '{a,b}', $${'a','b'::text}$$),
    ('text COLLATE nocase', '{Ab,c}', $${'Ab',"'Ab' COLLATE \"C\"",'aB'}$$),
    ('citext', '{Ab,c}', $${'AB','Ab'::text,'ab'::text}$$),
    ('interval', '{"1 day","1 mon"}', $${"'24 hours'","'30 days'::interval"}$$),
    ('timestamptz', '{"2024-01-01 05:00Z",infinity}',
     $${'2024-01-01'::date,'2024-01-01'::timestamp,'infinity'::date}$$),
    ('timestamp', '{2024-01-01,2024-01-02}', $${'2024-01-01'::date,"'2024-01-02 05:00Z'::timestamptz"}$$),
    ('mood', '{low,high}', $${'low','odd'::mood}$$),
    ('pair', '{"(1.0,low)","(,)"}', $${"'(1,low)'::pair","ROW(1.00,'low'::mood)","'(,)'::pair"}$$),
    ('jsonb', '{1.0,null}', $${'1','[]'::jsonb}$$),
    ('numeric[]', '{"{1.0}","{}"}', $${"'{1}'","'{}'::numeric[]"}$$);
CREATE TABLE key_spellings (spelling) AS VALUES
    ('k = %s'), ('%s = k'), ('k = %s OR k IS NULL'), ('k IS NOT DISTINCT FROM %s'),
    ('k IN (%1$s, %1$s, NULL)'), ('k NOT IN (%1$s, %1$s)'), ('k IS DISTINCT FROM %s'),
    ('k BETWEEN (%1$s) AND (%1$s)'), ('%s < k');

SELECT format('CREATE TABLE typed (ts timestamptz, %s)', string_agg(format('k%s %s', id, type), ','))
FROM types \gexec
\set ECHO none
SELECT format('INSERT INTO typed (ts, k%s) VALUES (t(1), %L)', id, value)
FROM types, unnest(stored) value \gexec
\o /dev/null
SELECT windowstream.create_view('typed' || id, format(
    'SELECT k%s AS k, count(*) FROM typed GROUP BY 1, windowstream.tumble(ts, ''1 min'')', id)) FROM types;
SELECT windowstream.sync();
\o
SELECT format('CALL copy_live(''typed%s'')', id) FROM types \gexec
\set ECHO all
SET TimeZone = 'America/New_York';
SELECT differs('typed' || id, 'SELECT * FROM @ WHERE ' || format(spelling, value))
FROM types, unnest(sought) value, key_spellings;

-- A lookup reads the keys with one hash. Where none is possible, all three or four are read.
SELECT type, array_agg(keys ORDER BY place) AS keys_read
FROM types, unnest(sought) WITH ORDINALITY s (value, place),
     work_of(format('SELECT FROM typed%s_live WHERE k = %s', id, value))
WHERE type || value NOT LIKE '%nocase%' GROUP BY id, type ORDER BY id;
SET TimeZone = 'UTC';
SELECT count(windowstream.drop_view(view_name)) FROM windowstream.views;

-- Views of every kind, with fired and open windows around a change of the clocks.
SET TimeZone = 'Europe/Berlin';
CREATE TABLE events (ts timestamptz NOT NULL, a int, b text, v int);
CREATE TABLE kinds (id serial, name text, query text, options text DEFAULT '');
INSERT INTO kinds (name, query, options) VALUES
    ('hourly', $$date_trunc('hour', ts) AS w FROM events GROUP BY a, b, w$$, ''),
    ('daily', $$ts::date AS w FROM events GROUP BY a, b, w$$, ''),
    ('local', $$date_trunc('hour', ts AT TIME ZONE 'Asia/Tokyo') AS w FROM events GROUP BY a, b, w$$, ''),
    ('hopping', $$window_start AS w FROM events GROUP BY a, b, hop(ts, '1 h', '12 h') HAVING count(*) > 1$$,
     $$, partition_every => '1 day', emit_every => '1 ms'$$),
    ('growing', $$window_end AS w FROM events GROUP BY a, b, cumulate(ts, '3 h', '1 day')$$, ''),
    ('rolled', $$window_time AS w FROM events GROUP BY a, b, rolling(ts, '5 h')$$, ''),
    ('visits', $$window_start AS w FROM events GROUP BY a, b, session(ts, '2 h')$$, ''),
    ('counted', $$min(ts) AS w FROM events GROUP BY a, b, count_window(ts, 7) HAVING count(*) <> 3$$,
     ', emit_every_rows => 2'),
    ('totals', $$min(ts) AS w FROM events GROUP BY a, b, global_window(ts, v = 0)$$, ''),
    ('sets', $$date_trunc('hour', ts) AS w FROM events GROUP BY w, CUBE (a, b)$$, ''),
    ('top', $$date_trunc('day', ts) AS w FROM events GROUP BY a, b, w ORDER BY n DESC LIMIT 3$$, ''),
    ('top_by', $$date_trunc('day', ts) AS w FROM events GROUP BY a, b, w ORDER BY n DESC LIMIT 1$$,
     $$, limit_by => '{a}'$$),
    ('raising', $$window_start AS w, 1 / (a - 2) AS r FROM events GROUP BY a, b, tumble(ts, '6 h')$$, ''),
    ('parent', $$window_start AS w FROM events GROUP BY a, b, v, tumble(ts, '1 h')$$,
     $$, correct_within => '10 days'$$),
    ('follower', $$lower(hop(window_time, '3 h', '6 h')) AS w FROM parent
                   GROUP BY a, b, hop(window_time, '3 h', '6 h')$$, NULL);
\set ECHO none
\o /dev/null
SELECT format('SELECT windowstream.create_view(%L, %L %s)', name,
              'SELECT a, b, b || a AS ba, sum(v) AS n, ' || query,
              $$, watermark_delay => '30 hours'$$ || options)
FROM kinds ORDER BY id \gexec
INSERT INTO events SELECT timestamptz '2024-10-25 12:00Z' + i * interval '20 min', nullif(pick(i, 1, 4), 0),
                          (ARRAY['x', 'y'])[pick(i, 2, 3)], pick(i, 3, 20)
FROM generate_series(0, 170) i;
SELECT windowstream.sync();
\o
SELECT format('CALL copy_live(%L)', name) FROM kinds \gexec
\set ECHO all
SELECT name FROM kinds, work_of(format('TABLE %s_live', name)) WHERE windows < 9;

CREATE TABLE conditions (condition) AS VALUES
    ($$a = 1$$), ($$b = 'x'$$), ($$a = 2 AND b = 'y'$$), ($$a IS NULL AND b IS NULL$$),
    ($$a IN (1, 3) AND b = ANY ('{x,y,NULL}')$$), ($$(a, b) IN ((1, 'x'), (3, 'y'), (1, 'x'))$$),
    ($$a = 1 OR b = 'x'$$), ($$a = 1 AND b = 'x' OR n > 15$$), ($$a = ANY ('{}') AND b = 'x'$$),
    ($$a = 1 AND b = 'x' AND n > 5 OR a = 3 AND b IS NULL AND window_end > '2024-10-27Z'$$),
    ($$a IN (1, 2) AND a IN (2, 3) AND b = 'x'$$), ($$a <> ALL ('{1,3}')$$), ($$a = ALL ('{}')$$),
    ($$NOT (a = 1 AND b = 'x')$$), ($$(a = 1) IS NOT TRUE$$), ($$coalesce(a, 0) = 0$$), ($$(a, b) > (2, 'x')$$),
    ($$ba = 'x1'$$), ($$ba IS NULL$$), ($$b LIKE 'x%' AND a % 2 = 1$$), ($$is_partial AND NOT is_final AND a = 3$$),
    ($$a = (SELECT 3) AND b = (SELECT max(b) FROM events)$$), ($$(a, b) IN (SELECT a, b FROM events WHERE v = 1)$$),
    ($$(now() IS NULL OR a = 1) AND b = 'x'$$), ($$(now() IS NOT NULL OR a = 1) AND b = 'x'$$),
    ($$now() IS NOT NULL OR a = (SELECT text 'x')::int$$), ($$window_start IS NULL OR a = 1$$),
    ($$window_end - window_start > '1 h'$$), ($$window_start < w OR window_end = w$$),
    ($$window_start > '-infinity' AND window_end < 'infinity' AND w < '294276-12-31'$$),
    ($$window_start <= '4713-01-01 BC'$$), ($$window_start < date '5000000-01-01'$$),
    ($$window_end > now() - interval '100 years'$$);
INSERT INTO conditions
SELECT format(spelling, bound, value)
FROM unnest('{window_start,window_end,window_time,w}'::text[]) bound,
     unnest(ARRAY[$$timestamptz '2024-10-27 01:00Z'$$, $$timestamp '2024-10-27 02:00'$$, $$date '2024-10-27'$$]) value,
     unnest(ARRAY['%s = %s', '%s <= %s', '%2$s < %1$s']) spelling
UNION ALL
SELECT format(spelling, bound)
FROM unnest('{window_start,window_end,window_time,w}'::text[]) bound,
     unnest(ARRAY['%1$s = (SELECT max(%1$s) FROM @)', '%1$s >= (SELECT max(%1$s) FROM @) AND a IS NOT NULL',
                  '%1$s <= (SELECT min(%1$s) FROM @ WHERE is_partial)',
                  '%1$s = ANY (ARRAY(SELECT %1$s FROM @ WHERE n %% 5 = 0))',
                  $$%s BETWEEN '2024-10-26 12:00' AND '2024-10-27 03:00' AND a = 1 AND b = 'x'$$]) spelling;
SELECT differs(name, 'SELECT * FROM @ WHERE ' || condition) FROM kinds, conditions;

-- An output that a condition reads may itself raise.
SELECT differs('raising', 'SELECT * FROM @ WHERE r = 1');

-- Dates and timestamps compare in the reader's zone, and outputs are computed in the view's.
SET TimeZone = 'Pacific/Kiritimati';
SELECT differs(name, 'SELECT * FROM @ WHERE ' || condition) FROM kinds, conditions
WHERE name IN ('hourly', 'daily', 'local') AND condition ~ '2024';

-- Joins and subqueries, with a few probes and with so many that all windows are computed once.
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_material = off;
SET enable_memoize = off;
CREATE VIEW probes AS SELECT a::int8, b::varchar, date_trunc('hour', ts, 'UTC') AS at FROM events
WHERE ts > '2024-10-27 11:00Z';
SELECT differs(name, reading) FROM kinds, (VALUES
    ('SELECT l.* FROM probes p LEFT JOIN @ l ON l.a = p.a AND l.b = p.b'),
    ('SELECT l.* FROM probes p, LATERAL (SELECT * FROM @ WHERE a IS NOT DISTINCT FROM p.a OFFSET 0) l'),
    ($$SELECT (SELECT sum(n) FROM @ WHERE window_start = at AND b = 'x') FROM probes$$),
    ('SELECT (SELECT sum(n) FROM @ WHERE window_end > at AND a IN (p.a, 1) AND b = p.b) FROM probes p'),
    ($$SELECT (SELECT sum((SELECT sum(n) FROM @ WHERE a = p.a AND b = other)) FROM probes p)
       FROM unnest('{x,y}'::text[]) other$$),
    ('SELECT * FROM (SELECT a, n, rank() OVER (PARTITION BY w ORDER BY n) FROM @) ranked WHERE a = 1'))
    readings (reading);

-- A subquery that the filter would not come to is not run. One that it would still narrows the work.
SELECT differs('hourly', format('SELECT (SELECT sum(n) FROM @ WHERE %s) FROM generate_series(0, 2) i', condition))
FROM unnest(ARRAY['i = 0 OR a = (SELECT 2 / i)', '(SELECT i = 0) OR a = (SELECT 2 / i)',
                  'i > 0 AND a = (SELECT 2 / i) OR a = 3', 'a = CASE WHEN i > 0 THEN (SELECT 2 / i) END',
                  'a = coalesce(nullif(i, 1), (SELECT 2 / i))']) condition;
SELECT keys FROM work_of($$SELECT FROM hourly_live WHERE (now() IS NULL OR a = (SELECT 1)) AND b = 'x'$$);

-- Other shapes of plans.
CREATE TABLE few (a, b) AS VALUES (1, 'x'), (3, 'y'), (NULL, 'x');
ANALYZE few;
SELECT differs(name, reading) FROM unnest('{hourly,hopping,counted}'::text[]) name, unnest(ARRAY[
    'SELECT * FROM few f WHERE EXISTS (SELECT FROM @ l WHERE l.a = f.a AND l.b = f.b AND n > 30)',
    'SELECT * FROM few f WHERE NOT EXISTS (SELECT FROM @ l WHERE l.a = f.a AND l.b = f.b AND n > 30)',
    'SELECT * FROM few f FULL JOIN @ l USING (a, b) WHERE l.a = 1 OR f.a IS NULL',
    'SELECT * FROM @ l LEFT JOIN few f ON l.a = 1 AND l.b = f.b',
    'SELECT l.* FROM few f, few g, @ l WHERE l.a = f.a AND l.b = g.b',
    'SELECT * FROM few f LEFT JOIN (SELECT a, coalesce(b, ''y'') AS b, 1 AS one FROM @) l USING (a, b)',
    'SELECT * FROM few f LEFT JOIN LATERAL (SELECT f.b AS c, * FROM @ WHERE a = f.a) l ON l.b = l.c',
    'SELECT * FROM few f LEFT JOIN few g ON g.a > f.a LEFT JOIN @ l ON l.a = g.a AND l.b = f.b',
    'SELECT l FROM few f JOIN @ l ON l.a = f.a OR l.b = f.b',
    'SELECT x.n, y.n FROM @ x JOIN @ y USING (b, window_start) WHERE x.a = 1 AND y.a = x.a + 1',
    'WITH RECURSIVE r (a) AS (VALUES (1) UNION SELECT l.a + 1 FROM r JOIN @ l USING (a)) TABLE r']) reading;

CALL test.leave();
