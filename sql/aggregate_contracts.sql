-- Users' aggregates get what PostgreSQL promises their functions, and give what its serial plan does.
CALL test.enter('aggregate_contracts');

CREATE TABLE events (id int, ts timestamptz, k int, v int, txt text);

CREATE PROCEDURE watch(name text, VARIADIC aggregates text[]) LANGUAGE plpgsql AS $$
DECLARE
    list text := (SELECT string_agg(format('%s AS a%s', a, n), ', ')
                  FROM unnest(aggregates) WITH ORDINALITY u(a, n));
    call text;
BEGIN
    FOREACH call IN ARRAY ARRAY['tumble(ts, ''10 s'')', 'hop(ts, ''1 s'', ''12 s'')',
                                'session(ts, ''1.5 s'')'] LOOP
        CALL create_view(name || '_' || split_part(call, '(', 1),
                         format('SELECT k, %s FROM events GROUP BY k, windowstream.%s', list, call),
                         delay => '1 s', lateness => '30 s');
    END LOOP;
END $$;

-- Read/write expanded arrays, from a final function, as a bare state, and as an argument.
-- PL/pgSQL takes such an argument over, and frees it.
CREATE FUNCTION top_final(a int[]) RETURNS int[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE r int[]; BEGIN r := ARRAY(SELECT x FROM unnest(a) x ORDER BY x DESC LIMIT 3); RETURN r; END $$;
CREATE FUNCTION spread(a int[]) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN a[1] := a[1] - a[3]; RETURN a[1]; END $$;
CREATE FUNCTION top_merge(a int[], b int[]) RETURNS int[] LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN b := ARRAY(SELECT x FROM unnest(a || b) x ORDER BY x DESC LIMIT 3); RETURN b; END $$;
CREATE AGGREGATE top3(int) (sfunc = array_append, stype = int[], initcond = '{}',
                            combinefunc = array_cat, finalfunc = top_final);
CREATE AGGREGATE top3_merged(int) (sfunc = array_append, stype = int[], initcond = '{0,0,0,0}',
                                   combinefunc = top_merge, finalfunc = top_final,
                                   finalfunc_modify = read_write);
CREATE AGGREGATE top3_of(int[]) (sfunc = top_merge, stype = int[], combinefunc = top_merge);
CREATE AGGREGATE top3_kept(int[]) (sfunc = top_merge, stype = int[]);
CALL watch('expanded', 'top3(v)', 'top3(v) || 0', 'spread(top3(v))', '-spread(top3(v))',
           'spread(top3_merged(v))', 'top3_merged(v)', 'top3_kept(array_append(''{1}'', v))',
           'spread(top3_of(array_append(''{1}'', v)))', 'top3_of(array_append(''{1}'', v))');

-- Datums whose unused bits are not the sign's, as functions in C may leave them.
CREATE FUNCTION low_half(text) RETURNS int2 LANGUAGE internal IMMUTABLE STRICT AS 'hashtext';
CREATE FUNCTION not_zero(int) RETURNS boolean LANGUAGE internal IMMUTABLE STRICT AS 'int4abs';
CREATE FUNCTION half_sum(int, int) RETURNS int2 LANGUAGE internal IMMUTABLE STRICT AS 'int4pl';
CALL watch('datums', 'stddev(hashtext(txt))', 'variance(v::bit(32)::int)', 'sum(hashtext(txt))',
           'avg(hashtext(txt))', 'min(hashtext(txt))', 'sum(low_half(txt))', 'avg(low_half(txt))',
           'min(low_half(txt))', 'max(low_half(txt))', 'var_pop(low_half(txt))',
           'count(DISTINCT half_sum(id * 65536, v % 3))', 'bool_or(not_zero(v % 3)) = true',
           'bool_and(not_zero(v % 7 * 2)) = true');

-- A null state is final under a strict transition function, and otherwise may be "nothing yet".
CREATE FUNCTION add_checked(int, int) RETURNS int STRICT IMMUTABLE
RETURN CASE WHEN $2 >= -90 THEN $1 + $2 END;
CREATE FUNCTION add_plain(int, int) RETURNS int IMMUTABLE RETURN $1 + $2;
CREATE FUNCTION add_known(int, int) RETURNS int IMMUTABLE RETURN coalesce($1 + $2, $1, $2);
CREATE FUNCTION second(text, text) RETURNS text STRICT IMMUTABLE RETURN $2;
CREATE FUNCTION or_none(anyelement, anyelement) RETURNS text LANGUAGE sql IMMUTABLE
AS 'SELECT coalesce($1::text, ''none'') || pg_typeof($2)';
CREATE FUNCTION larger(anyelement, anyelement) RETURNS anyelement LANGUAGE sql IMMUTABLE STRICT
AS 'SELECT greatest($1, $2)';
CREATE AGGREGATE sum_checked(int) (sfunc = add_checked, stype = int, initcond = 0, combinefunc = int4pl);
CREATE AGGREGATE sum_checked_lax(int) (sfunc = add_checked, stype = int, initcond = 0,
                                       combinefunc = add_known);
CREATE AGGREGATE sum_plain(int) (sfunc = add_plain, stype = int, initcond = 0, combinefunc = int4pl);
CREATE AGGREGATE sum_known(int) (sfunc = add_known, stype = int, combinefunc = int4pl);
CREATE AGGREGATE any_known(text) (sfunc = second, stype = text, initcond = 'none', combinefunc = second);
CREATE AGGREGATE labelled(anyelement) (sfunc = larger, stype = anyelement, combinefunc = larger,
                                       finalfunc = or_none, finalfunc_extra);
CALL watch('nulls', 'sum_checked(v)', 'sum_checked_lax(v)', 'sum_plain(v)', 'sum_known(v)',
           'sum_known(nullif(v % 2, 0))', 'any_known(CASE WHEN v > 50 THEN ''some'' END)',
           'labelled(v) FILTER (WHERE v > 80)', 'labelled(txt COLLATE "C")');

-- INITCOND counts once in a window, whatever the window is made of.
CREATE DOMAIN total AS numeric CHECK (VALUE IS NOT NULL);
CREATE TYPE pair AS (n int, sum float8);
CREATE FUNCTION add_total(total, total) RETURNS total IMMUTABLE STRICT RETURN ($1 + $2)::total;
CREATE FUNCTION add_pair(pair, int) RETURNS pair IMMUTABLE STRICT RETURN (($1).n + 1, ($1).sum + $2 / 4.0)::pair;
CREATE FUNCTION merge_pairs(pair, pair) RETURNS pair IMMUTABLE STRICT
RETURN (($1).n + ($2).n, ($1).sum + ($2).sum)::pair;
CREATE AGGREGATE plus10(int) (sfunc = int4pl, stype = int, initcond = 10, combinefunc = int4pl);
CREATE AGGREGATE count5(*) (sfunc = int8inc, stype = int8, initcond = 5, combinefunc = int8pl);
CREATE AGGREGATE totalled(total) (sfunc = add_total, stype = total, initcond = 0.5, combinefunc = add_total);
CREATE AGGREGATE with_prior(int) (sfunc = add_pair, stype = pair, initcond = '(2,1.5)',
                                  combinefunc = merge_pairs);
CREATE AGGREGATE at_least_7(int) (sfunc = int4larger, stype = int, initcond = 7, combinefunc = int4larger);
CALL watch('initconds', 'plus10(v)', 'plus10(v) FILTER (WHERE v > 90)', 'count5(*)',
           'totalled(coalesce(v, 0))', 'with_prior(v)', 'at_least_7(v)');

-- Some of the strings are stored compressed. Late rows revise windows, and merge sessions.
CREATE PROCEDURE send(first int, last int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT id, t(id / 3.0 - pick(id, 1, 8)), id % 2, CASE WHEN id % 29 > 0 THEN pick(id, 2, 200) - 100 END,
           repeat(md5(id::text), CASE WHEN id % 20 = 0 THEN 200 ELSE 1 END)
    FROM generate_series(first, last) id
$$;
CALL send(1, 60);
SELECT * FROM differences();
CALL send(61, 120);
SELECT * FROM differences(finish => true);

-- Sliding count windows are made of parts too.
CREATE TABLE ticks (ts timestamptz, v int, letter text);
SELECT windowstream.create_view('sliding', $$
    SELECT plus10(v) FROM ticks GROUP BY windowstream.count_window(ts, 3, 1) $$) \gset

-- A session has its rows in the order of their arrival, however they are batched.
CREATE AGGREGATE joined(text) (sfunc = textcat, stype = text, combinefunc = textcat);
SELECT windowstream.create_view('in_order', $$
    SELECT string_agg(letter, ''), joined(letter) FROM ticks GROUP BY windowstream.session(ts, '5 s') $$,
    watermark_delay => '1 minute') \gset
INSERT INTO ticks VALUES (t(3), 1, 'a');
SELECT windowstream.sync() \gset
INSERT INTO ticks VALUES (t(2), 2, 'b'), (t(4), 4, 'c'), (t(1), 8, 'd'), (t(5), 16, 'e');
SELECT windowstream.sync() \gset
SELECT window_number, plus10 FROM sliding ORDER BY 1;
SELECT string_agg, joined FROM in_order_live;

-- INITCOND is read anew by each batch, as by each query.
CREATE TABLE marks (ts timestamptz);
CREATE AGGREGATE not_before_now(timestamptz) (sfunc = timestamptz_larger, stype = timestamptz,
                                              initcond = 'now', combinefunc = timestamptz_larger);
SELECT windowstream.create_view('stamped', $$
    SELECT not_before_now(ts) FROM marks GROUP BY windowstream.tumble(ts, '1 s') $$) \gset
INSERT INTO marks VALUES (t(0));
SELECT windowstream.sync('stamped') \gset
INSERT INTO marks VALUES (t(1));
SELECT windowstream.advance_watermark('stamped', 'infinity') \gset
SELECT count(*), count(DISTINCT not_before_now) AS different FROM stamped;

-- A function that was made strict cannot take its first argument as a state of another type.
CREATE FUNCTION add_digits(text, int) RETURNS text IMMUTABLE RETURN concat($1, $2);
CREATE AGGREGATE digits(int) (sfunc = add_digits, stype = text, combinefunc = textcat);
ALTER FUNCTION add_digits STRICT;
SELECT error_text($$ SELECT windowstream.create_view('bad',
    'SELECT digits(v) FROM ticks GROUP BY windowstream.tumble(ts, ''1 s'')') $$);

-- The aggregate's owner must be allowed to call its functions.
CREATE ROLE regress_aggregate_owner;
ALTER AGGREGATE sum_plain(int) OWNER TO regress_aggregate_owner;
REVOKE EXECUTE ON FUNCTION add_plain FROM PUBLIC;
SELECT error_text($$ SELECT windowstream.create_view('bad',
    'SELECT sum_plain(v) FROM ticks GROUP BY windowstream.tumble(ts, ''1 s'')') $$);

CALL test.leave();
DROP ROLE regress_aggregate_owner;
