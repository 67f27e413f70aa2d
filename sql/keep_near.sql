-- keep_near subtracts and compares in the type of its column.
CALL test.enter('keep_near');

CREATE DOMAIN price AS numeric(30, 2);
CREATE TABLE cases (name text, type text, distance float8, near text[], far text[], last text);
INSERT INTO cases VALUES
    ('nanoseconds', 'int8', 2, '{1700000000000000099, 1700000000000000101}',
     '{1700000000000000000, 1700000000000000098, 1700000000000000102, NULL}', '1700000000000000100'),
    ('extremes', 'int8', 1e19, '{0, 9223372036854775807}', '{-9223372036854775808}', '9223372036854775807'),
    ('everything', 'int8', 1e300, '{-9223372036854775808}', '{NULL}', '9223372036854775807'),
    ('halves', 'int8', 1.5, '{9007199254740991, 9007199254740993}', '{9007199254740990, 9007199254740994}',
     '9007199254740992'),
    ('small', 'int2', 32768, '{-32767}', '{-32768}', '0'),
    ('ordinary', 'int4', 0.5, '{7}', '{6, 8}', '7'),
    ('tenths', 'numeric', 0.1, '{0.20000000000000000000001, 0.39999999999999999999999}',
     '{0.2, 0.4, NaN, Infinity, -Infinity, 1e400, NULL}', '0.3'),
    ('prices', 'price', 0.02, '{100000000000000000000.01}', '{100000000000000000000.02}', '1e20'),
    ('reals', 'real', 0.7, '{0.69}', '{0.7, -0.7, NaN}', '0'),
    ('tiny', 'real', 1e-300, '{1}', '{1.0000001}', '1'),
    ('doubles', 'float8', 0.1, '{0.2}', '{0.4, Infinity}', '0.3');

DO $$
DECLARE c record;
BEGIN
    FOR c IN TABLE cases LOOP
        EXECUTE format('CREATE TABLE %I (ts timestamptz, x %s, is_near boolean)', c.name || '_rows', c.type);
        PERFORM windowstream.create_view(c.name, format(
            'SELECT count(*) FILTER (WHERE is_near) AS near, count(*) FILTER (WHERE NOT is_near) AS far '
            'FROM %I GROUP BY windowstream.tumble(ts, ''1 min'')', c.name || '_rows'),
            keep_near => 'x', keep_distance => c.distance);
        EXECUTE format('INSERT INTO %I SELECT t(0), x::%s, n <= cardinality($1) '
                       'FROM unnest($1 || $2) WITH ORDINALITY u(x, n)', c.name || '_rows', c.type)
        USING c.near, c.far;
        EXECUTE format('INSERT INTO %I VALUES (t(1), %L, NULL)', c.name || '_rows', c.last);
    END LOOP;
END $$;

CREATE FUNCTION counts_of(name text, OUT near int8, OUT far int8, OUT quarantined int8)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.advance_watermark(name::regclass, 'infinity');
    EXECUTE format('SELECT near, far, (SELECT count(*) FROM %I) FROM %I', name || '_quarantine', name)
    INTO near, far, quarantined;
END $$;

SELECT name, c.near = cardinality(cases.near) AS has_all_near, c.far, quarantined
FROM cases, counts_of(name) c;

CALL test.leave();
