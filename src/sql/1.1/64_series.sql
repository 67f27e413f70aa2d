
-- The time-series aggregates. Unlike anyelement, anycompatible takes an untyped literal as text.

CREATE FUNCTION windowstream.first_add(internal, anycompatible, "any") RETURNS internal
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_first_add';

CREATE FUNCTION windowstream.last_add(internal, anycompatible, "any") RETURNS internal
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_last_add';

CREATE FUNCTION windowstream.end_combine(internal, internal) RETURNS internal
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_end_combine';

CREATE FUNCTION windowstream.end_serialize(internal) RETURNS bytea
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_end_serialize';

CREATE FUNCTION windowstream.end_deserialize(bytea, internal) RETURNS internal
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_end_deserialize';

CREATE FUNCTION windowstream.end_final(internal, anycompatible, "any") RETURNS anycompatible
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_end_final';

CREATE FUNCTION windowstream.points_add(internal, "any", "any") RETURNS internal
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_points_add';

CREATE FUNCTION windowstream.points_combine(internal, internal) RETURNS internal
IMMUTABLE PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_points_combine';

CREATE FUNCTION windowstream.points_serialize(internal) RETURNS bytea
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_points_serialize';

CREATE FUNCTION windowstream.points_deserialize(bytea, internal) RETURNS internal
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_points_deserialize';

CREATE FUNCTION windowstream.increase_final(internal) RETURNS float8
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_increase_final';

CREATE FUNCTION windowstream.time_weighted_avg_final(internal) RETURNS float8
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_time_weighted_avg_final';

CREATE FUNCTION windowstream.locf_add(anycompatible, anycompatible) RETURNS anycompatible
IMMUTABLE STRICT PARALLEL SAFE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_locf_add';

CREATE AGGREGATE windowstream.locf(value anycompatible) (
    STYPE = anycompatible, SFUNC = windowstream.locf_add, PARALLEL = SAFE
);
COMMENT ON AGGREGATE windowstream.locf(anycompatible) IS
    'with OVER (ORDER BY ...), the last value that is not null';

-- The others exist for timestamptz, timestamp and date. A bigint counter is not rounded to a float8.
DO $$
DECLARE
    ends constant text := 'SFUNC = windowstream.%1$s_add, SSPACE = 96, '
        'COMBINEFUNC = windowstream.end_combine, SERIALFUNC = windowstream.end_serialize, '
        'DESERIALFUNC = windowstream.end_deserialize, '
        'FINALFUNC = windowstream.end_final, FINALFUNC_EXTRA';
    points constant text := 'SFUNC = windowstream.points_add, '
        'COMBINEFUNC = windowstream.points_combine, SERIALFUNC = windowstream.points_serialize, '
        'DESERIALFUNC = windowstream.points_deserialize, FINALFUNC = windowstream.%1$s_final';
    made record;
BEGIN
    FOR made IN
        SELECT format('windowstream.%s(value %s, ts %s)', name, value_type, time_type) AS signature,
               format(functions, name) AS functions, description
        FROM (VALUES
            ('first', 'anycompatible', ends, 'the value at the earliest time'),
            ('last', 'anycompatible', ends, 'the value at the latest time'),
            ('increase', 'float8', points, 'how much a counter rose; a fall is a reset to zero'),
            ('increase', 'bigint', points, 'how much a counter rose; a fall is a reset to zero'),
            ('time_weighted_avg', 'float8', points, 'the mean of values that each hold until the next')
        ) a(name, value_type, functions, description),
        (VALUES ('timestamptz'), ('timestamp'), ('date')) t(time_type)
    LOOP
        EXECUTE format('CREATE AGGREGATE %s (STYPE = internal, %s, PARALLEL = SAFE)',
                       made.signature, made.functions);
        EXECUTE format('COMMENT ON AGGREGATE %s IS %L', made.signature, made.description);
    END LOOP;
END $$;
