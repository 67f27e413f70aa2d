-- Aggregates of every kind give PostgreSQL's own types and values, in every window kind.
CALL test.enter('aggregates');
CREATE EXTENSION citext SCHEMA aggregates;

CREATE TYPE mood AS ENUM ('sad', 'fine', 'glad');
CREATE TABLE events (id int, ts timestamptz, k int, i2 int2, i4 int4, i8 int8, f4 float4,
                     f8 float8, cents numeric(12, 2), n numeric, m money, b boolean, txt text,
                     ci citext, bin bytea, d date, span interval, e mood, arr int[], doc jsonb);

-- Key 0 has only NULLs. Sums of i4 and i8 overflow their own types.
CREATE PROCEDURE send(first int, last int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT id, t(id / 4.0 - pick(id, 1, 12)), id % 3, x * 32, x * 2000000, x * 9000000000000000,
           x / 8.0, x / 7.0, x / 3.0, round(x / 7.0, abs(x) % 5) * 10::numeric ^ (abs(x) % 3 * 20),
           x::numeric / 4, x > -800, 'é' || x, 'Key' || abs(x) % 7, int4send(x), date '2000-01-01' + x,
           x * interval '1 day 1.5 s', (enum_range(NULL::mood))[1 + abs(x) % 3], ARRAY[x, id],
           to_jsonb(x)
    FROM generate_series(first, last) id,
         LATERAL (SELECT CASE WHEN id % 3 > 0 AND id % 11 > 0 THEN pick(id, 2, 2000) - 1000 END) r(x)
$$;

CREATE PROCEDURE watch(name text, VARIADIC aggregates text[]) LANGUAGE plpgsql AS $$
DECLARE
    list text := (SELECT string_agg(format('%s AS a%s', a, n), ', ')
                  FROM unnest(aggregates) WITH ORDINALITY u(a, n));
    call text;
BEGIN
    FOREACH call IN ARRAY ARRAY['tumble(ts, ''10 s'')', 'hop(ts, ''4 s'', ''30 s'')',
                                'cumulate(ts, ''5 s'', ''30 s'')', 'session(ts, ''1.5 s'')'] LOOP
        CALL create_view(name || '_' || split_part(call, '(', 1),
                         format('SELECT k, %s FROM events GROUP BY k, windowstream.%s', list, call),
                         delay => '3 s', lateness => '15 s');
    END LOOP;
END $$;

CALL watch('integers', 'count(*)', 'count(i4)', 'sum(i2)', 'sum(i4)', 'sum(i8)', 'avg(i2)',
           'avg(i4)', 'avg(i8)', 'min(i2)', 'max(i2)', 'min(i4)', 'max(i4)', 'min(i8)', 'max(i8)');
CALL watch('reals', 'sum(f4)', 'avg(f4)', 'min(f4)', 'max(f4)');
CALL watch('doubles', 'sum(f8)', 'avg(f8)', 'min(f8)', 'max(f8)');
CALL watch('numerics', 'sum(cents)', 'avg(cents)', 'min(cents)', 'max(cents)', 'sum(n)', 'avg(n)',
           'trim_scale(max(n))', 'sum(cents * i2)', 'sum(m)');
CALL watch('statistics', 'stddev(i4)', 'var_pop(i8)', 'variance(cents)', 'stddev_pop(f8)',
           'corr(f8, id)', 'covar_samp(f8, id)', 'regr_slope(f8, id)', 'regr_count(f8, id)');
CALL watch('others', 'bool_and(b)', 'bool_or(b)', 'every(b)', 'bit_and(i4)', 'bit_or(i8)',
           'bit_xor(i2)', 'min(txt)', 'max(txt COLLATE "C")', 'min(d)', 'max(ts)', 'sum(span)',
           'avg(span)', 'max(e)', 'min(arr)', 'count(doc)', 'max(ci)', 'range_agg(int4range(id, id + 4))');
CALL watch('filtered', 'count(*) FILTER (WHERE b)', 'sum(i4) FILTER (WHERE i4 > 0)',
           'min(txt) FILTER (WHERE id % 50 = 1)', 'avg(cents) FILTER (WHERE false)',
           'sum(100 / (id % 5)) FILTER (WHERE id % 5 <> 0)',
           'array_agg(id ORDER BY id) FILTER (WHERE e = ''glad'')');
CALL watch('distincts', 'count(DISTINCT e)', 'sum(DISTINCT i2 % 5)', 'avg(DISTINCT cents)',
           'count(DISTINCT ci)', 'array_agg(DISTINCT e)', 'count(DISTINCT (b, e))',
           'string_agg(DISTINCT txt, '','' ORDER BY txt DESC)',
           'count(DISTINCT i2) FILTER (WHERE b)');
CALL watch('ordered', 'array_agg(i2 ORDER BY ts DESC, id)', 'string_agg(txt, '','' ORDER BY id)',
           'string_agg(bin, '''' ORDER BY id)', 'jsonb_agg(doc ORDER BY i4 NULLS FIRST, id)',
           'json_agg(e ORDER BY id)', 'jsonb_object_agg(id, doc)', 'array_agg(arr ORDER BY id)');
CALL watch('unordered', 'cardinality(array_agg(i4))', 'length(string_agg(txt, '',''))',
           'jsonb_array_length(jsonb_agg(doc))');
CALL watch('ordered_sets', 'percentile_cont(0.5) WITHIN GROUP (ORDER BY f8)',
           'percentile_disc(0.9) WITHIN GROUP (ORDER BY txt DESC)',
           'percentile_cont(ARRAY[0.25, 0.75]) WITHIN GROUP (ORDER BY i2)',
           'percentile_cont(0.5) WITHIN GROUP (ORDER BY span)', 'mode() WITHIN GROUP (ORDER BY e)',
           'percentile_disc(k / 2.0) WITHIN GROUP (ORDER BY id)',
           'rank(0) WITHIN GROUP (ORDER BY i4)', 'cume_dist(true, 5) WITHIN GROUP (ORDER BY b, i2)');
CALL watch('expressions', 'sum(i4) / count(*)', 'max(i8)::numeric - min(i8)', 'k + count(*)',
           'coalesce(sum(i2), 0)', 'sum(i2)', 'sum(i2)', '''constant''::text',
           'CASE WHEN count(i4) > 5 THEN max(txt) END', 'sum(CASE WHEN b THEN 1 ELSE -1 END)');

-- User-defined: with and without a combine function, with an initial state and a final
-- function, strict, polymorphic, and over an internal state.
CREATE FUNCTION add_pair(state int8[], x int) RETURNS int8[] IMMUTABLE STRICT
RETURN ARRAY[state[1] + 1, state[2] + x];
CREATE FUNCTION merge_pairs(a int8[], b int8[]) RETURNS int8[] IMMUTABLE STRICT
RETURN ARRAY[a[1] + b[1], a[2] + b[2]];
CREATE FUNCTION show_pair(state int8[]) RETURNS text IMMUTABLE
RETURN state[2]::text || '/' || state[1]::text;
CREATE FUNCTION larger(a anyelement, b anyelement) RETURNS anyelement IMMUTABLE STRICT
LANGUAGE plpgsql AS 'BEGIN RETURN greatest(a, b); END';
CREATE AGGREGATE ratio(int) (sfunc = add_pair, stype = int8[], initcond = '{0,0}',
                             combinefunc = merge_pairs, finalfunc = show_pair);
CREATE AGGREGATE plain_ratio(int) (sfunc = add_pair, stype = int8[], initcond = '{0,100}',
                                   finalfunc = show_pair);
CREATE AGGREGATE largest(anyelement) (sfunc = larger, stype = anyelement, combinefunc = larger);
CREATE AGGREGATE row_count(*) (sfunc = int8inc, stype = int8, initcond = '0');
CREATE AGGREGATE mean(numeric) (sfunc = numeric_avg_accum, stype = internal,
                                finalfunc = numeric_avg);
CALL watch('custom', 'ratio(i4)', 'plain_ratio(i4)', 'ratio(DISTINCT i2 % 3)', 'largest(txt)',
           'largest(e)', 'row_count(*)', 'mean(cents)');

CALL create_view('conditions', $$
    SELECT k, count(*) FROM events WHERE b AND txt LIKE '%1%' OR e IN ('sad', 'glad')
    GROUP BY k, windowstream.hop(ts, '5 s', '10 s') HAVING sum(i2) > 0 AND k < 2 $$, '15 s');
CALL create_view('no_aggregates', $$
    SELECT k, e FROM events GROUP BY k, e, windowstream.tumble(ts, '10 s') $$, '15 s');
SELECT windowstream.sync() \gset

-- The disorder exceeds the delay, so fired windows are revised and sessions merge.
CALL send(1, 100);
SELECT windowstream.sync() \gset
CALL send(101, 110);
CALL send(111, 200);
SELECT * FROM differences();
CALL send(201, 201);
CALL send(202, 400);
SELECT * FROM differences(finish => true);

-- Values at the edges of their types.
CREATE TABLE edges (ts timestamptz, k int, i8 int8, f8 float8, n numeric, cents numeric(12, 2));
CALL create_view('extremes', $$
    SELECT k, sum(i8) AS a1, avg(i8) AS a2, min(i8) AS a3, max(i8) AS a4, sum(f8) AS a5,
           avg(f8) AS a6, min(f8) AS a7, max(f8) AS a8, sum(n) AS a9, avg(n) AS a10, min(n) AS a11,
           max(n) AS a12, sum(cents) AS a13, max(cents) AS a14
    FROM edges GROUP BY k, windowstream.hop(ts, '1 s', '3 s') $$);
SELECT windowstream.sync() \gset
INSERT INTO edges VALUES
    (t(0), 1, 9223372036854775807, 'NaN', 'NaN', 'NaN'),
    (t(1), 1, 9223372036854775807, 1, 1, 9999999999.99),
    (t(2), 1, -9223372036854775808, '-Infinity', '-Infinity', -9999999999.99),
    (t(0), 2, -9223372036854775808, 'Infinity', 'Infinity', 0),
    (t(1), 2, -9223372036854775808, '-Infinity', '-Infinity', 0.01),
    (t(0), 3, 0, 1e100, 1e200, 0),
    (t(1), 3, 0, 1, 1e-200, 0),
    (t(2), 3, 0, 1, 0.000, 0),
    (t(0), 4, 1, 5e-324, 99999999999999999999999999999999999999, 1),
    (t(0), 4, 1, 5e-324, 99999999999999999999999999999999999999, 1);
SELECT * FROM differences(finish => true);

CALL test.leave();
