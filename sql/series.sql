-- first, last, increase, time_weighted_avg and locf as plain SQL. series_views.sql has them in views.
CALL test.enter('series');
SET search_path = series, test, windowstream;
\pset null '-'

-- Nulls, equal times, and one row. Each case gives the same in both orders of its rows.
CREATE TABLE cases (name text, n serial, v float8, ts timestamptz);
INSERT INTO cases (name, v, ts)
SELECT name, v, CASE WHEN abs(s) = 'infinity' THEN s::text::timestamptz ELSE t(s) END
FROM (VALUES ('a reset', '{10, 30, 5, 25}'::float8[], '{0, 10, 30, 40}'::numeric[]),
             ('one row', '{7}', '{0}'),
             ('one time', '{3, 9, 5}', '{0, 0, 0}'),
             ('equal times', '{4, 2, 8, 6}', '{0, 0, 10, 10}'),
             ('null times', '{1, 2, 3, 4}', '{NULL, 0, 10, NULL}'),
             ('only null times', '{1}', '{NULL}'),
             ('null values', '{NULL, 2, NULL, 6, NULL}', '{0, 10, 20, 30, 40}'),
             ('null among equal times', '{NULL, 1, 2, NULL}', '{0, 0, 10, 10}'),
             ('only null values', '{NULL}', '{0}'),
             ('a constant', '{0.1, 0.1, 0.1, 0.1}', '{0, 0.7, 1.3, 3.1}'),
             ('NaN', '{1, 2, NaN}', '{0, 10, 20}'),
             ('an infinite value', '{1, Infinity, Infinity}', '{0, 10, 20}'),
             ('a huge value', '{1e308, 1e308}', '{0, 1000}'),
             ('infinite times', '{1, 2, 4}', '{-Infinity, 0, Infinity}'),
             ('one infinite time', '{1}', '{Infinity}')) c(name, vs, times),
     unnest(vs, times) u(v, s);
SELECT name, first(v, ts ORDER BY n), last(v, ts ORDER BY n), increase(v, ts ORDER BY n),
       time_weighted_avg(v, ts ORDER BY n)
FROM cases GROUP BY name
UNION
SELECT name, first(v, ts ORDER BY n DESC), last(v, ts ORDER BY n DESC),
       increase(v, ts ORDER BY n DESC), time_weighted_avg(v, ts ORDER BY n DESC)
FROM cases GROUP BY name ORDER BY 1;
SELECT first(v, ts), last(v, ts), increase(v, ts), time_weighted_avg(v, ts), locf(v)
FROM cases WHERE false;

-- Types of times and of numbers. A bigint counter keeps its low digits.
SELECT first(v, d), last(v, d::timestamp), increase(v::int2, d), increase(v, d::timestamp),
       increase(v + 9000000000000000000, d), increase(v / 4.0, d), increase(v::float4, d),
       time_weighted_avg(v, d), time_weighted_avg(v::int8, d::timestamp),
       time_weighted_avg(v / 4.0, d::timestamptz)
FROM (VALUES (1, date '2024-01-01'), (5, '2024-01-04'), (8, '2024-01-05')) r(v, d);
SELECT last(v, d), time_weighted_avg(v, d), time_weighted_avg(v, d) FILTER (WHERE isfinite(d))
FROM (VALUES (1, date '4000-01-01 BC'), (2, '5000000-01-01'), (3, 'infinity')) r(v, d);
SELECT increase(v, ts), time_weighted_avg(v, ts)
FROM (VALUES (-9000000000000000000, timestamp '4000-01-01 BC'),
             (9000000000000000000, '294000-01-01')) r(v, ts);

-- The result has the value's type, and equal times follow its collation.
CREATE DOMAIN positive AS int NOT NULL CHECK (VALUE > 0);
CALL create_nocase();
SELECT pg_typeof(first(1::positive, t(0))), pg_typeof(last('x', t(0))), pg_typeof(locf('x')),
       pg_typeof(first('x'::varchar, t(0))), pg_typeof(last(ROW(1), t(0)));
SELECT first(w COLLATE "C", t(0)), first(w COLLATE nocase, t(0)) = min(w COLLATE nocase) AS is_least,
       last(w COLLATE nocase, t(0)) = max(w COLLATE nocase) AS is_greatest
FROM unnest('{b, a, B}'::text[]) w;

-- Values that are equal but not identical, or cannot be sorted, also have one order.
CREATE FUNCTION ends(list text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    rows constant text := 'SELECT first(v, t(0))::text || '' '' || last(v, t(0))::text
                           FROM (SELECT v FROM (VALUES %s) r(n, v) ORDER BY n %s) q';
    forwards text;
    backwards text;
BEGIN
    EXECUTE format(rows, list, 'ASC') INTO forwards;
    EXECUTE format(rows, list, 'DESC') INTO backwards;
    ASSERT forwards = backwards, forwards || ' or ' || backwards;
    RETURN forwards;
END $$;
SELECT ends(format('(1, %s), (2, %s)', a, b))
FROM (VALUES ('1.0', '1.00'), ($$'0'::float8$$, $$'-0'$$), ($$interval '1 day'$$, $$'24 h'$$),
             ($$json '[2]'$$, $$'[1]'$$), ('point(2, 1)', 'point(1, 2)'),
             ($$ARRAY[json '2']$$, $$ARRAY[json '1']$$),
             ('ROW(10, 1)', 'ROW(9, 2)'), ($$ROW(1, json '2')$$, $$ROW(1, json '1')$$),
             ($$ROW(ROW(json '2'))$$, $$ROW(ROW(json '1'))$$),
             ($$ARRAY[ROW(json '2')]$$, $$ARRAY[ROW(json '1')]$$)) c(a, b);

-- Against a definition by ORDER BY and lag(), on rows with many equal times.
CREATE TYPE mood AS ENUM ('sad', 'glad', 'calm');
CREATE TYPE spot AS (mood mood, x int);
CREATE FUNCTION expanded(v int) RETURNS int[] IMMUTABLE PARALLEL SAFE LANGUAGE plpgsql AS $$
DECLARE
    a int[] := '{}';
BEGIN
    a[1] := v;
    RETURN a;
END $$;
CREATE TABLE readings AS
SELECT id, id % 7 AS k, CASE WHEN id % 13 > 0 THEN t(pick(id, 1, 60)) END AS ts, v,
       (enum_range(NULL::mood))[1 + v % 3] AS mood,
       CASE WHEN id % 10 = 0 THEN repeat(md5(v::text), 10000) ELSE 'w' || v END AS note
FROM generate_series(1, 1500) id, LATERAL (SELECT nullif(pick(id, 2, 100), 0)) r(v);
ANALYZE readings;

CREATE VIEW actual AS
SELECT k, first(v, ts) AS a, last(v, ts) AS b, md5(last(note, ts)) AS c, first(mood, ts) AS d,
       last((mood, v)::spot, ts) AS e, first(ROW(v, mood), ts)::text AS f, last(expanded(v), ts) AS g,
       first(v, ts) FILTER (WHERE v > 90) AS h,
       increase(v, ts), increase(v::int8, ts) AS big, round(time_weighted_avg(v, ts)::numeric, 9)
FROM readings GROUP BY k;
CREATE TABLE expected AS
SELECT * FROM (
    SELECT k, (array_agg(v ORDER BY ts, v))[1] AS a, (array_agg(v ORDER BY ts DESC, v DESC))[1] AS b,
           md5((array_agg(note ORDER BY ts DESC, note DESC))[1]) AS c,
           (array_agg(mood ORDER BY ts, mood))[1] AS d,
           (array_agg((mood, v)::spot ORDER BY ts DESC, mood DESC, v DESC))[1] AS e,
           (array_agg(ROW(v, mood)::text ORDER BY ts, v))[1] AS f,
           ARRAY[(array_agg(v ORDER BY ts DESC, v DESC))[1]] AS g,
           (array_agg(v ORDER BY ts, v) FILTER (WHERE v > 90))[1] AS h
    FROM readings WHERE ts IS NOT NULL GROUP BY k) ends
JOIN (
    SELECT k, sum(rise) AS increase, sum(rise) AS big, round(sum(area) / (max(s) - min(s)), 9)
    FROM (SELECT k, s(ts), CASE WHEN v < lag(v) OVER w THEN v ELSE v - lag(v) OVER w END AS rise,
                 v * (lead(s(ts)) OVER w - s(ts)) AS area
          FROM readings WHERE ts IS NOT NULL AND v IS NOT NULL
          WINDOW w AS (PARTITION BY k ORDER BY ts, v)) steps
    GROUP BY k) sums USING (k);

CREATE FUNCTION plan_has(node text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan text;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) TABLE actual' INTO plan;
    RETURN plan ~ node;
END $$;
SET enable_sort = off;
SELECT plan_has('"Hashed"'), ARRAY(SELECT diff('TABLE actual', 'TABLE expected'));
RESET enable_sort;
SET enable_hashagg = off;
SELECT plan_has('"Sorted"'), ARRAY(SELECT diff('TABLE actual', 'TABLE expected'));
RESET enable_hashagg;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
SET parallel_leader_participation = off;
SELECT plan_has('"Finalize"'), ARRAY(SELECT diff('TABLE actual', 'TABLE expected'));
SET max_parallel_workers_per_gather = 0;

-- With OVER, each row gets what the aggregate gives for its frame, in or out of order of time.
CREATE TABLE few AS SELECT id, ts, v, note, row_number() OVER (ORDER BY ts, id) AS by_time
FROM readings WHERE id <= 60;
SELECT frame, ARRAY(SELECT diff(
    format('SELECT id, first(v, ts) OVER w, md5(last(note, ts) OVER w), increase(v, ts) OVER w,
                   time_weighted_avg(v, ts) OVER w
            FROM few WINDOW w AS (ORDER BY %s RANGE BETWEEN %s PRECEDING AND %s FOLLOWING)',
           VARIADIC frame),
    format('SELECT a.id, first(b.v, b.ts), md5(last(b.note, b.ts)), increase(b.v, b.ts),
                   time_weighted_avg(b.v, b.ts)
            FROM few a JOIN few b ON b.%1$s BETWEEN a.%1$s - %2$s AND a.%1$s + %3$s GROUP BY a.id',
           VARIADIC frame)))
FROM (VALUES ('{by_time, 99, 0}'::text[]), ('{by_time, 5, 2}'), ('{id, 99, 0}'), ('{id, 3, 3}')) f(frame);

SELECT k, n, v, locf(v) OVER w, locf(v) OVER (w ROWS 1 PRECEDING) AS at_most_one_back,
       locf(nullif(expanded(length(v)), '{NULL}')) OVER w AS lengths
FROM (VALUES (1, 1, NULL), (1, 2, 'a'), (1, 3, NULL), (1, 4, NULL), (1, 5, 'bb'), (2, 1, NULL)) r(k, n, v)
WINDOW w AS (PARTITION BY k ORDER BY n) ORDER BY k, n;

CALL test.leave();
