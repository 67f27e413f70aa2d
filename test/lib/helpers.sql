-- Helpers for the SQL and TAP tests. They use only the extension's public interface.
SET client_min_messages = warning;
CREATE EXTENSION IF NOT EXISTS windowstream;
CREATE SCHEMA test;
GRANT USAGE ON SCHEMA test TO PUBLIC;

CREATE TABLE test.definitions (view regclass PRIMARY KEY, query text NOT NULL);
GRANT ALL ON test.definitions TO PUBLIC;

-- Event times in tests are seconds from the start of 2024.
CREATE FUNCTION test.t(seconds numeric) RETURNS timestamptz IMMUTABLE
RETURN (timestamp '2024-01-01' + seconds * interval '1 second') AT TIME ZONE 'UTC';

CREATE FUNCTION test.s(ts timestamptz) RETURNS numeric IMMUTABLE
RETURN trim_scale(extract(epoch FROM ts AT TIME ZONE 'UTC') - 1704067200);

CREATE FUNCTION test.span(window_start timestamptz, window_end timestamptz) RETURNS numrange
IMMUTABLE RETURN numrange(test.s(window_start), test.s(window_end));

-- A repeatable stand-in for random(): the same number in [0, n) on every version.
CREATE FUNCTION test.pick(i bigint, salt int, n int) RETURNS int IMMUTABLE
RETURN (hashint8extended(i, salt) & 2147483647) % n;

-- Gives a test its own schema, and settings under which times print alike everywhere.
CREATE PROCEDURE test.enter(name text) LANGUAGE plpgsql AS $$
BEGIN
    SET client_min_messages = warning;
    SET TimeZone = 'UTC';
    SET DateStyle = 'ISO, YMD';
    SET IntervalStyle = 'postgres';
    EXECUTE format('CREATE SCHEMA %I', name);
    EXECUTE format('SET search_path = %I, test, public', name);
END $$;

CREATE PROCEDURE test.leave() LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('DROP SCHEMA %I CASCADE', current_schema);
    DELETE FROM test.definitions;
    ASSERT NOT EXISTS (SELECT FROM windowstream.views), 'a view outlived its schema';
END $$;

-- A collation that ignores case, where the server has ICU.
CREATE PROCEDURE test.create_nocase() LANGUAGE plpgsql AS $$
BEGIN
    CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
EXCEPTION WHEN feature_not_supported THEN
    CREATE COLLATION nocase FROM "C";
END $$;

CREATE PROCEDURE test.wait_for(condition text) LANGUAGE plpgsql AS $$
DECLARE
    deadline timestamptz := clock_timestamp() + interval '1 minute';
    met boolean;
BEGIN
    LOOP
        EXECUTE 'SELECT ' || condition INTO met;
        EXIT WHEN met;
        ASSERT clock_timestamp() < deadline, 'timed out waiting for ' || condition;
        COMMIT;
        PERFORM pg_sleep(0.01);
    END LOOP;
END $$;

-- How a statement ends, whatever the wording of its error. Its effects are rolled back.
CREATE FUNCTION test.outcome(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    hint text;
BEGIN
    EXECUTE statement;
    RAISE SQLSTATE 'TT000';
EXCEPTION
    WHEN SQLSTATE 'TT000' THEN
        RETURN 'accepted';
    WHEN insufficient_privilege THEN
        RETURN 'denied';
    WHEN internal_error THEN
        RETURN 'internal error: ' || SQLERRM;
    WHEN OTHERS OR query_canceled THEN
        GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
        RETURN CASE WHEN hint <> '' THEN 'refused with a hint' ELSE 'refused' END;
END $$;

CREATE FUNCTION test.is_refused(statement text) RETURNS boolean
RETURN test.outcome(statement) LIKE 'refused%';

-- The message, detail and hint of a statement's error.
CREATE FUNCTION test.error_text(statement text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    detail text;
    hint text;
BEGIN
    EXECUTE statement;
    RETURN 'no error';
EXCEPTION WHEN OTHERS OR query_canceled THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    RETURN concat_ws(' ', SQLERRM, detail, hint);
END $$;

-- The rows in which two queries differ. Two empty results prove nothing, so that is reported.
CREATE FUNCTION test.diff(actual text, expected text, may_be_empty boolean DEFAULT false)
RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($q$
        WITH a AS (SELECT ROW(q.*)::text COLLATE "C" AS r FROM (%s) q),
             e AS (SELECT ROW(q.*)::text COLLATE "C" AS r FROM (%s) q)
        (SELECT 'missing ' || r FROM (TABLE e EXCEPT ALL TABLE a) d ORDER BY 1 LIMIT 5)
        UNION ALL
        (SELECT 'unexpected ' || r FROM (TABLE a EXCEPT ALL TABLE e) d ORDER BY 1 LIMIT 5)
        UNION ALL
        SELECT 'nothing to compare' WHERE NOT $1 AND NOT EXISTS (TABLE e)
    $q$, actual, expected) USING may_be_empty;
END $$;

-- create_view, remembering the query for test.differences.
CREATE PROCEDURE test.create_view(name text, query text, delay interval DEFAULT '0',
                                  lateness interval DEFAULT '0') LANGUAGE sql AS $$
    INSERT INTO test.definitions
    SELECT windowstream.create_view(name, query, watermark_delay => delay,
                                    allowed_lateness => lateness), query
$$;

-- A view's query as plain SQL, with its window as the range "test_window". The window must
-- come last in GROUP BY. Sessions come from range_agg, which also merges spans that touch.
CREATE FUNCTION test.batch_query(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    flat text := trim(regexp_replace(query, '\s+', ' ', 'g'));
    having_clause text := coalesce(substring(flat FROM ' HAVING .*$'), '');
    part text[] := regexp_match(left(flat, length(flat) - length(having_clause)),
        '^SELECT (.*) FROM (\S+)( WHERE .*)? GROUP BY (.*)windowstream\.(\w+)\((.*)\)$');
    list text := part[1];
    source text := part[2] || coalesce(part[3], '');
    keys text := part[4];
    arguments text := part[6];
    ts text := split_part(arguments, ',', 1);
    gap text;
    split text;
BEGIN
    ASSERT part IS NOT NULL, 'cannot take apart ' || flat;
    IF part[5] = 'rolling' THEN
        source := format($q$
            (SELECT *, tstzrange(own - (%2$s)::interval, own + '1 us') AS test_window
             FROM (SELECT *, array_agg(%1$s) OVER (PARTITION BY %3$s 0 + 0 ORDER BY %1$s
                             RANGE BETWEEN CURRENT ROW AND (%2$s)::interval FOLLOWING) AS later
                   FROM %4$s) q, LATERAL (SELECT DISTINCT unnest(later)) o(own)) q
        $q$, ts, substr(arguments, length(ts) + 2), keys, source);
    ELSIF part[5] <> 'session' THEN
        source := format('(SELECT *, windowstream.%s(%s) AS test_window FROM %s) q',
                         part[5], arguments, source);
    ELSE
        gap := split_part(substr(arguments, length(ts) + 2), ', split_every =>', 1);
        split := coalesce(
            format('windowstream.tumble(%s, ', ts) || substring(arguments FROM 'split_every =>(.*)')
                || ')',
            'tstzrange(NULL, NULL)');
        source := format($q$
            (SELECT *, (SELECT r FROM unnest(spans) r WHERE r @> %1$s) AS test_window
             FROM (SELECT *, range_agg(tstzrange(%1$s, %1$s + (%2$s)::interval) * %3$s)
                             OVER (PARTITION BY %4$s %3$s) AS spans
                   FROM %5$s) q) q
        $q$, ts, gap, split, keys, source);
    END IF;
    RETURN format('SELECT lower(test_window) AS window_start, upper(test_window) AS window_end, '
                  '%s FROM %s GROUP BY %s test_window %s', list, source, keys, having_clause);
END $$;

CREATE FUNCTION test.floats_agree(a float8[], b float8[], tolerance float8) RETURNS boolean
IMMUTABLE RETURN (
    SELECT coalesce(bool_and(x IS NOT DISTINCT FROM y OR coalesce(
               abs(x - y) < 'infinity' AND abs(x - y) <= tolerance * greatest(abs(y), 1), false)),
           true)
    FROM unnest(a, b) u(x, y));

-- How a relation differs from a query in the query's columns: names, types, collations and
-- values. Values compare as text, so that a numeric's scale counts; floats, to rounding.
CREATE FUNCTION test.compare(relation regclass, query text, filter text DEFAULT 'true',
                             may_be_empty boolean DEFAULT false)
RETURNS SETOF text LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    columns constant text := $q$
        SELECT attname, format_type(atttypid, atttypmod), attcollation::regcollation
        FROM pg_attribute
        WHERE attrelid = %L::regclass AND attnum > 0
          AND attname NOT IN ('window_time', 'is_partial', 'emitted_at', 'is_final')$q$;
    exact text;
    floats text;
    tolerance float8;
    side text;
BEGIN
    EXECUTE 'CREATE TEMP VIEW batch AS ' || query;
    RETURN QUERY SELECT 'column ' || d
        FROM test.diff(format(columns, relation), format(columns, 'pg_temp.batch')) d;

    SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FILTER (WHERE NOT is_float),
           string_agg(quote_ident(attname), ', ' ORDER BY attnum) FILTER (WHERE is_float),
           CASE WHEN bool_or(atttypid = 'float4'::regtype) THEN 1e-4 ELSE 1e-9 END
    INTO exact, floats, tolerance
    FROM pg_attribute, LATERAL (SELECT atttypid IN ('float4'::regtype, 'float8'::regtype)) f(is_float)
    WHERE attrelid = 'pg_temp.batch'::regclass AND attnum > 0;

    side := format('SELECT *, row_number() OVER (PARTITION BY r ORDER BY f) AS copy '
                   'FROM (SELECT ROW(%s)::text COLLATE "C" AS r, ARRAY[%s]::float8[] AS f FROM ',
                   exact, floats);
    RETURN QUERY EXECUTE format($q$
        WITH a AS (%1$s %2$s WHERE %3$s) q), e AS (%1$s pg_temp.batch WHERE %3$s) q)
        (SELECT CASE WHEN a.r IS NULL THEN concat('missing ', e.r, e.f)
                     WHEN e.r IS NULL THEN concat('unexpected ', a.r, a.f)
                     ELSE concat(a.r, ' has ', a.f, ' for ', e.f) END
         FROM a FULL JOIN e USING (r, copy)
         WHERE a.r IS NULL OR e.r IS NULL OR (a.f <> e.f AND NOT test.floats_agree(a.f, e.f, $1))
         ORDER BY r LIMIT 6)
        UNION ALL
        SELECT 'nothing to compare' WHERE NOT $2 AND NOT EXISTS (TABLE e)
    $q$, side, relation, filter) USING tolerance, may_be_empty;
    DROP VIEW pg_temp.batch;
END $$;

CREATE FUNCTION test.part(view regclass, suffix text) RETURNS regclass STABLE
RETURN (SELECT format('%s.%I', relnamespace::regnamespace, relname || suffix)::regclass
        FROM pg_class WHERE oid = view);

-- How the views from test.create_view differ from plain GROUP BY over their sources, after a
-- sync. With "finish", it ends their streams and checks the result tables as well.
CREATE FUNCTION test.differences(finish boolean DEFAULT false)
RETURNS TABLE (relation regclass, difference text) LANGUAGE plpgsql AS $$
DECLARE
    d record;
BEGIN
    ASSERT EXISTS (SELECT FROM test.definitions), 'no view to check';
    FOR d IN SELECT view, test.batch_query(query) AS batch FROM test.definitions ORDER BY 1 LOOP
        PERFORM windowstream.sync(d.view, '3 minutes');
        relation := test.part(d.view, '_live');
        RETURN QUERY SELECT relation, test.compare(relation, d.batch);
        IF finish THEN
            PERFORM windowstream.advance_watermark(d.view, 'infinity');
            RETURN QUERY SELECT d.view, test.compare(d.view, d.batch);
            DELETE FROM test.definitions WHERE view = d.view;
        END IF;
        relation := test.part(d.view, '_quarantine');
        EXECUTE format('SELECT min(concat_ws('': '', reason, detail)) FROM %s', relation)
            INTO difference;
        IF difference IS NOT NULL THEN
            RETURN NEXT;
        END IF;
    END LOOP;
END $$;

-- A table's partitions, with their bounds in the session's time zone.
CREATE FUNCTION test.partitions_of(parent regclass, OUT name regclass, OUT bounds text)
RETURNS SETOF record LANGUAGE sql AS $$
    SELECT oid, substr(pg_get_expr(relpartbound, oid), length('FOR VALUES ') + 1) COLLATE "C"
    FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE inhparent = parent ORDER BY 2
$$;
