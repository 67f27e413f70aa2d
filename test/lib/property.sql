-- One random view and stream for each seed, against a model written from the documented rules.
-- The model decides which windows count each row, with arithmetic of its own; plain GROUP BY
-- does the rest. To look into a failure: CALL test.properties(N, N), and read schema property_N.

CREATE FUNCTION test.any_of(VARIADIC choices text[]) RETURNS text
RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE FUNCTION test.some_of(n int, VARIADIC choices text[]) RETURNS text[]
RETURN ARRAY(SELECT c FROM unnest(choices) c ORDER BY random() LIMIT n);

CREATE FUNCTION test.maybe(chance float8, VARIADIC choices text[]) RETURNS text
RETURN CASE WHEN random() < chance THEN test.any_of(VARIADIC choices) END;

CREATE FUNCTION test.ms(n bigint) RETURNS interval IMMUTABLE RETURN n * interval '1 millisecond';

CREATE FUNCTION test.instant(n bigint) RETURNS timestamptz IMMUTABLE
RETURN (timestamp 'epoch' + n / 1000 * interval '1 second' + test.ms(n % 1000)) AT TIME ZONE 'UTC';

-- Lengths are in milliseconds, or in rows for count windows. "step" is the slide of a hop and the
-- size of a tumble. A feature that is off is null.
CREATE TYPE test.scenario AS (
    kind text, step bigint, size bigint, start_offset bigint, gap text, close_when text,
    delay bigint, lateness bigint, keys text[], aggregates text[], filter text, having_clause text,
    origin bigint, rows int, disorder bigint, transaction_rows int, backfilled int,
    clock text, idle_timeout bigint, watermark_by text, max_delay bigint, early text,
    keep_last int, keep_within bigint, keep_distance int, state_ttl bigint, retention bigint,
    lookup text, lookup_filter text, ordering text, top int, with_ties boolean, limit_by text,
    cascades boolean, own_aggregates text[], raising text, partition_every bigint);

CREATE FUNCTION test.is_numbered(s test.scenario) RETURNS boolean
RETURN s.kind IN ('count_window', 'global_window');

CREATE FUNCTION test.needs_clock(s test.scenario) RETURNS boolean
RETURN s.clock IS NOT NULL OR s.idle_timeout IS NOT NULL;

CREATE FUNCTION test.random_scenario() RETURNS test.scenario LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario;
BEGIN
    s.kind := test.any_of('tumble', 'hop', 'hop', 'cumulate', 'session', 'session',
                          'count_window', 'global_window');
    s.step := test.any_of('250', '1000', '3000', '7001', '20000');
    s.size := s.step * test.any_of('1', '2', '5', '13', '22')::int;
    IF s.kind = 'tumble' THEN
        s.size := s.step;
    ELSIF s.kind = 'hop' AND random() < 0.4 THEN
        s.size := s.size + s.step / 3;
    ELSIF s.kind = 'count_window' THEN
        s.step := test.any_of('1', '2', '4', '10');
        s.size := s.step + test.any_of('0', '0', '3', '10', '20')::int;
    ELSIF s.kind = 'global_window' THEN
        SELECT 1, 1, test.any_of('i > 800', 'id % 3 = 0', 'label = ''l1''')
        INTO s.step, s.size, s.close_when;
    END IF;
    s.start_offset := test.any_of('0', '0', '100', '-170');
    s.gap := test.any_of('500', '2000', '10000', '250 * (1 + id % 20)');
    s.delay := test.any_of('0', '500', '5000', '600000');
    s.lateness := test.any_of('0', '0', '1000', '15000', '600000');
    s.keys := test.some_of(test.any_of('0', '1', '1', '1', '2', '3')::int,
        'k_int2', 'k_int4', 'k_int8', 'k_text', 'k_uuid', 'k_bool', 'k_date', 'k_numeric',
        'k_array', 'k_int4 % 2', 'upper(k_text)');
    s.aggregates := test.some_of(test.any_of('1', '2', '4', '6')::int,
        'count(*)', 'count(i)', 'sum(i)', 'min(i)', 'max(i)', 'avg(i)', 'sum(big)', 'avg(big)',
        'max(big)', 'sum(f)', 'avg(f)', 'min(f)', 'var_pop(f)', 'sum(d)', 'avg(d)', 'max(d)',
        'stddev(d)', 'sum(d * i)', 'min(label)', 'max(ts)', 'bool_or(i > 900)', 'bit_xor(i)',
        'sum(i) FILTER (WHERE i > 700)', 'count(*) FILTER (WHERE f < 0)', 'count(DISTINCT label)',
        'sum(DISTINCT i % 10)', 'array_agg(i ORDER BY id)', 'string_agg(label, '''' ORDER BY id)',
        'percentile_cont(0.9) WITHIN GROUP (ORDER BY i)', 'max(i) - min(i)');
    s.filter := test.any_of('true', 'true', 'i > -500', 'label <> ''l1'' AND id % 7 <> 0');
    s.having_clause := test.any_of('true', 'true', 'true', 'count(*) % 2 = 1', 'sum(i) > 0');
    -- Streams that cross 1970, cross 2000, and lie in 2024.
    s.origin := test.any_of('-30000', '946684770000', '1704067200000');
    s.rows := test.any_of('60', '300', '1500');
    s.disorder := test.any_of('0', '1000', '8000', '40000');
    s.transaction_rows := s.rows / test.any_of('1', '5', '20', '60')::int;
    s.backfilled := CASE WHEN random() < 0.25 THEN s.rows / 4 ELSE 0 END;
    RETURN s;
END $$;

-- A user's aggregate is named for its traits: own_STATE_TRANSITION_COMBINE_INITCOND. Its argument
-- is of its state's type, and its value does not depend on the order of the rows. If it has an
-- INITCOND, the value 9999 makes its state null for good.
CREATE FUNCTION test.random_aggregate() RETURNS text
RETURN concat_ws('_', 'own', test.any_of('value', 'reference', 'expanded'),
                 test.any_of('strict', 'lax'), test.any_of('none', 'strict', 'lax'),
                 test.any_of('none', 'neutral', 'biased'));

CREATE PROCEDURE test.create_aggregate(name text) LANGUAGE plpgsql AS $$
DECLARE
    trait text[] := (string_to_array(name, '_'))[2:];
    is_array boolean := trait[1] = 'expanded';
    type text := CASE trait[1] WHEN 'value' THEN 'int8' WHEN 'reference' THEN 'numeric' ELSE 'int[]' END;
    literal text := CASE WHEN is_array THEN '{%s}' ELSE '%s' END;
    plus text := CASE WHEN is_array THEN 'a || b' ELSE 'a + b' END;
    keeps_null text := format('CASE WHEN a IS NOT NULL AND b IS NOT NULL THEN %s END', plus);
    skips_null text := format('coalesce(%s, a, b)', plus);
    -- Assigning to an array variable expands it, and PL/pgSQL returns it so.
    define constant text := 'CREATE FUNCTION %1$s(a %2$s, b %2$s) RETURNS %2$s IMMUTABLE %3$s '
                            'LANGUAGE plpgsql AS $f$ BEGIN a := %4$s; RETURN a; END $f$';
BEGIN
    EXECUTE format(define, name || '_add', type, nullif(trait[2], 'lax'),
        CASE WHEN trait[4] = 'none' THEN skips_null
             ELSE format('CASE WHEN b IS NULL THEN a WHEN b <> %L THEN %s END',
                         format(literal, 9999), keeps_null) END);
    EXECUTE format(define, name || '_merge', type, nullif(nullif(trait[3], 'lax'), 'none'),
        CASE WHEN trait[2] = 'lax' AND trait[4] <> 'none' THEN keeps_null ELSE skips_null END);
    EXECUTE format('CREATE AGGREGATE %1$s(%2$s) (sfunc = %1$s_add, stype = %2$s %3$s %4$s %5$s)',
        name, type, CASE WHEN trait[3] <> 'none' THEN format(', combinefunc = %s_merge', name) END,
        CASE trait[4] WHEN 'biased' THEN format(', initcond = %L', format(literal, 10))
                      WHEN 'neutral' THEN format(', initcond = %L', CASE WHEN is_array THEN '{}' ELSE '0' END)
        END, CASE WHEN is_array THEN ', finalfunc = test.summary' END);
END $$;

CREATE FUNCTION test.summary(a int[]) RETURNS int[] IMMUTABLE STRICT LANGUAGE plpgsql AS $$
BEGIN
    a := cardinality(a) || ARRAY(SELECT x FROM unnest(a) x ORDER BY x DESC LIMIT 3);
    RETURN a;
END $$;

-- It changes its argument if it may, and then frees it.
CREATE FUNCTION test.scribble(a int[]) RETURNS int IMMUTABLE STRICT LANGUAGE plpgsql AS $$
BEGIN
    a[1] := -a[1];
    RETURN a[1];
END $$;

CREATE AGGREGATE test.appended(int) (sfunc = array_append, stype = int[], initcond = '{}',
                                     combinefunc = array_cat, finalfunc = test.summary);

-- Three expressions that read one call of the aggregate.
CREATE FUNCTION test.readers_of(name text) RETURNS text[] LANGUAGE plpgsql AS $$
DECLARE
    argument text := CASE WHEN name NOT LIKE '%none' AND random() < 0.5
                          THEN 'CASE WHEN id % 41 = 0 THEN 9999 ELSE i END' ELSE 'i' END;
    call text;
BEGIN
    argument := CASE split_part(name, '_', 2)
        WHEN 'reference' THEN format('(%s)::numeric(8, 2)', argument)
        WHEN 'expanded' THEN format('nullif(ARRAY[%s], ''{NULL}'')', argument)
        ELSE argument END;
    call := format(test.any_of('%s(%s)', '%s(%s)', '%s(%s)', '%s(%s) FILTER (WHERE id %% 3 > 0)',
                               '%s(%s ORDER BY id)', '%s(DISTINCT %s)'), name, argument);
    RETURN CASE WHEN name ~ 'expanded|appended'
                THEN ARRAY[format('test.scribble(%s)', call), call || ' || 0', call]
                ELSE ARRAY[call || ' + 1', format('coalesce(%s, 0)', call), call] END;
END $$;

CREATE FUNCTION test.add_picky(total int8, id int) RETURNS int8 IMMUTABLE
RETURN total + id / sign(id % 23)::int;

CREATE AGGREGATE test.picky(int) (sfunc = test.add_picky, stype = int8, initcond = 0);
CREATE AGGREGATE test.picky_combined(int) (sfunc = test.add_picky, stype = int8, initcond = 0,
                                           combinefunc = int8pl);
CREATE AGGREGATE test.picky_biased(int) (sfunc = test.add_picky, stype = int8, initcond = 10,
                                         combinefunc = int8pl);

-- Adds users' aggregates, and at times an aggregate that raises for the rows of some ids.
CREATE FUNCTION test.with_own_aggregates(s test.scenario) RETURNS test.scenario
LANGUAGE plpgsql AS $$
DECLARE
    name text;
BEGIN
    s.own_aggregates := ARRAY(SELECT DISTINCT test.random_aggregate()
                              FROM generate_series(1, test.any_of('0', '1', '1', '2')::int) ORDER BY 1);
    FOREACH name IN ARRAY s.own_aggregates || test.some_of((random() < 0.15)::int, 'test.appended') LOOP
        s.aggregates := s.aggregates || test.readers_of(name);
    END LOOP;
    IF random() < 0.2 THEN
        s.raising := 'id % 23 = 0';
        s.aggregates := s.aggregates || test.any_of(
            'test.picky(id)', 'test.picky(DISTINCT id)', 'test.picky_combined(id)',
            'test.picky_combined(id ORDER BY ts)', 'test.picky_biased(id)',
            'md5(jsonb_object_agg(nullif(id % 23, 0), 1)::text)',
            'cardinality(array_agg(CASE WHEN id % 23 > 0 THEN k_array END))');
    END IF;
    RETURN s;
END $$;

-- Makes some windows roll, adds our own aggregates, and partitions some results.
CREATE FUNCTION test.with_time_series(s test.scenario) RETURNS test.scenario LANGUAGE plpgsql AS $$
BEGIN
    IF NOT test.is_numbered(s) AND s.top IS NULL AND random() < 0.25 THEN
        s.kind := 'rolling';
        s.size := test.any_of('250', '1000', '7001', '20000', '45000');
        -- The model lists the rows of every window.
        s.transaction_rows := s.transaction_rows * least(s.rows, 300) / s.rows;
        s.rows := least(s.rows, 300);
        s.early := CASE WHEN s.early NOT LIKE 'emit_every_rows%' THEN s.early END;
    END IF;
    IF s.kind IN ('tumble', 'hop', 'cumulate', 'rolling') THEN
        s.partition_every := test.maybe(0.25, '20000', '47000', '86400000');
    END IF;
    s.aggregates := s.aggregates || ARRAY(
        SELECT format('windowstream.%s, %s)', call, test.any_of('ts', 'ts', 'k_date', 'test.instant(i / 99)'))
        FROM unnest(test.some_of(test.any_of('0', '0', '1', '2')::int,
            'first(i', 'first(k_text', 'first(k_uuid', 'last(f', 'last(d', 'last(label',
            'increase(i', 'increase(d', 'time_weighted_avg(level', 'time_weighted_avg(abs(f)')) call);
    RETURN s;
END $$;

CREATE FUNCTION test.plain_increase(readings float8[], times anyarray) RETURNS float8 LANGUAGE sql AS $$
    SELECT sum(CASE WHEN v < before THEN v ELSE v - before END)
    FROM (SELECT v, lag(v, 1, v) OVER (ORDER BY t, v) AS before
          FROM unnest(readings, times) p(v, t) WHERE p IS NOT NULL) steps
$$;

CREATE FUNCTION test.plain_time_weighted_avg(readings float8[], times anyarray) RETURNS float8
LANGUAGE sql AS $$
    SELECT coalesce(sum(v * held) / nullif(sum(held), 0), max(v))
    FROM (SELECT v, lead(at) OVER (ORDER BY at, v) - at AS held
          FROM unnest(readings, times) p(v, t), extract(epoch FROM t) at WHERE p IS NOT NULL) steps
$$;

-- An aggregate as the model computes it, without any of ours.
CREATE FUNCTION test.in_plain_sql(item text) RETURNS text
RETURN regexp_replace(item, '^windowstream\.(\w+)\((.*), (.*)\)$', CASE
    WHEN item ~ '\.first' THEN '(array_agg(\2 ORDER BY \3, \2) FILTER (WHERE \3 IS NOT NULL))[1]'
    WHEN item ~ '\.last' THEN '(array_agg(\2 ORDER BY \3 DESC, \2 DESC) FILTER (WHERE \3 IS NOT NULL))[1]'
    ELSE 'test.plain_\1(array_agg(\2), array_agg(\3))' END);

-- Adds some options to a random scenario, in combinations that create_view accepts.
CREATE FUNCTION test.scenario_of(seed int) RETURNS test.scenario LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario;
BEGIN
    PERFORM setseed(1.0 / seed);
    s := test.random_scenario();
    s.clock := test.maybe(0.12, 'commit_time', 'processing_time');
    IF s.clock IS NOT NULL THEN
        SELECT 0, 0 INTO s.delay, s.lateness;
    ELSIF random() < 0.3 THEN
        s.idle_timeout := 2000;
        s.watermark_by := test.maybe(0.6, 'k_int4', 'k_text', 'k_bool');
    ELSE
        s.max_delay := s.delay + test.maybe(0.2, '3000', '60000')::bigint;
    END IF;
    s.keep_last := test.maybe(0.15, '1', '3', '20');
    s.keep_within := test.maybe(0.1, '1', '750', '9000');
    s.keep_distance := test.maybe(0.1, '1', '3');
    s.lookup := test.maybe(0.2, 'JOIN', 'LEFT JOIN');
    IF s.lookup IS NOT NULL THEN
        s.keys := s.keys || test.some_of(test.any_of('0', '1')::int, 'region');
        s.aggregates := s.aggregates || 'sum(i * weight)'::text;
        s.lookup_filter := test.maybe(0.4, 'weight IS DISTINCT FROM 20');
    END IF;
    IF s.kind IN ('tumble', 'hop', 'cumulate') AND s.keys <> '{}' AND random() < 0.4 THEN
        s.ordering := test.any_of('count(*) DESC', 'sum(i)', 'max(label) DESC, min(i) NULLS FIRST');
        s.top := test.any_of('1', '2', '4');
        s.with_ties := random() < 0.5;
        s.limit_by := CASE WHEN cardinality(s.keys) > 1 AND random() < 0.7 THEN s.keys[1] END;
    END IF;
    s.early := test.maybe(0.4, 'emit_every => ''1 ms''', 'emit_every_event_time => ''3 s''',
                          CASE WHEN s.top IS NULL THEN 'emit_every_rows => 1' END,
                          CASE WHEN s.top IS NULL THEN 'emit_every_rows => 4' END);
    s.cascades := NOT test.is_numbered(s) AND random() < 0.2;
    IF NOT test.is_numbered(s) THEN
        s.retention := test.maybe(0.15, '0', '30000');
    ELSIF s.having_clause = 'true' THEN
        s.state_ttl := test.maybe(0.7, '500', '4000', '20000');
    END IF;

    -- Release 1.0, on which a test of upgrades may begin, lacks these or gets them wrong.
    IF (SELECT extversion <> '1.0' FROM pg_extension WHERE extname = 'windowstream') THEN
        s := test.with_time_series(test.with_own_aggregates(s));
    END IF;
    RETURN s;
END $$;

-- Fills "planned" with two minutes of rows, and "transactions" with the clock at each commit (in
-- 2100) and the silence after it. Transaction 0 is the backfill.
CREATE PROCEDURE test.plan_stream(s test.scenario) LANGUAGE plpgsql AS $$
DECLARE
    grain bigint := test.any_of('1', '250');
BEGIN
    CREATE TABLE planned AS
    WITH drawn AS (
        SELECT id, floor(random() * 6)::int AS a, floor(random() * 3)::int AS b,
               s.origin + (id * 120000 / s.rows - floor(random() ^ 3 * s.disorder)::bigint)
                   / grain * grain AS ms,
               nullif(floor(random() * 2000)::int - 1000, id % 7) AS v, random() < 0.1 AS blank,
               (id > s.backfilled AND (id = s.backfilled + 1
                                       OR random() * s.transaction_rows < 1))::int AS begins
        FROM generate_series(1, s.rows) id)
    SELECT id, ms, test.instant(ms) AS ts, sum(begins) OVER (ORDER BY id) AS txn,
           NULL::bigint AS watermark,
           (b - 1)::int2 AS k_int2, nullif(a, 0) AS k_int4, a * -4000000000 AS k_int8,
           CASE WHEN a > 0 THEN repeat('ké', ((a - 1) ^ 3)::int) END AS k_text,
           md5(b::text)::uuid AS k_uuid, nullif(b, 2) = 1 AS k_bool,
           date '1999-12-30' + a AS k_date, (b / 4.0)::numeric(6, 2) AS k_numeric,
           ARRAY[b, nullif(a % 2, 0)] AS k_array,
           CASE WHEN NOT blank THEN v END AS i, v * 9000000000000000 AS big,
           CASE WHEN NOT blank THEN v / 7.0::float8 END AS f, (v / 8.0)::numeric(12, 2) AS d,
           'l' || abs(v) % 9 AS label, a + b AS level
    FROM drawn;

    CREATE TABLE transactions AS
    SELECT txn, silence, NULL::bigint AS watermark_seen,
           4102444800000 + CASE WHEN s.clock IS NULL THEN sum(silence) OVER (ORDER BY txn) - silence
                                ELSE first_id * 120000 / s.rows / grain * grain END::bigint AS clock
    FROM (SELECT txn, min(id) AS first_id,
                 coalesce(s.idle_timeout + test.maybe(0.15, '0', '5000')::int, 0) AS silence
          FROM planned GROUP BY txn ORDER BY txn) t;
    UPDATE planned SET ms = clock, ts = test.instant(clock)
    FROM transactions t WHERE t.txn = planned.txn AND s.clock IS NOT NULL;

    CREATE TABLE places (k_int4 int PRIMARY KEY, region text, weight int);
    INSERT INTO places VALUES (1, 'north', 10), (2, 'north', 20), (3, NULL, 30), (4, 'south', NULL);
END $$;

-- Gives each planned row the watermark that it meets. An adaptive one is taken from a second
-- view, which saw one transaction at a time, if it stays within its bounds.
CREATE PROCEDURE test.model_watermark(s test.scenario, INOUT mark bigint, INOUT newest bigint)
LANGUAGE plpgsql AS $$
DECLARE
    t record;
    awake_since bigint := 0;
    followed bigint;
BEGIN
    FOR t IN SELECT * FROM transactions ORDER BY txn LOOP
        UPDATE planned SET watermark = CASE WHEN s.clock IS NULL THEN mark ELSE ms END
        WHERE txn = t.txn;
        EXECUTE format('SELECT min(lane), greatest(max(lane), $3) FROM (SELECT max(ms) FROM planned '
                       'WHERE txn BETWEEN $1 AND $2 GROUP BY %s) l(lane)',
                       coalesce(s.watermark_by, '()'))
        INTO followed, newest USING awake_since, t.txn, newest;
        IF s.max_delay IS NOT NULL THEN
            ASSERT t.watermark_seen BETWEEN greatest(mark, followed - s.max_delay)
                                        AND greatest(mark, followed - s.delay), 'delay out of bounds';
            mark := t.watermark_seen;
        ELSIF t.silence = 0 THEN
            mark := greatest(mark, followed - s.delay);
        ELSE
            newest := newest + t.silence;
            mark := greatest(mark, newest - s.delay);
            awake_since := t.txn + 1;
        END IF;
    END LOOP;
END $$;

-- Fills "assigned" with each row's windows, and whether each was still open for it.
CREATE PROCEDURE test.model_time_windows(s test.scenario) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assigned
    SELECT id, low, high, watermark IS NULL OR watermark < high + s.lateness
    FROM passed,
         LATERAL (SELECT CASE s.kind WHEN 'cumulate' THEN s.size ELSE s.step END) p(period),
         LATERAL (SELECT floor((ms - s.start_offset)::numeric / period)::bigint * period
                         + s.start_offset) l(latest),
         generate_series(latest, ms - s.size + 1, -period) low,
         generate_series(low + CASE s.kind WHEN 'cumulate' THEN s.step ELSE s.size END,
                         low + s.size, s.step) high
    WHERE ms < high;
END $$;

-- A rolling window ends just after its time, which in whole milliseconds is as good as one later.
-- The first and last window that could hold a row say if it is late. They are listed without a start.
CREATE PROCEDURE test.model_rolling_windows(s test.scenario) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assigned
    WITH windows AS (SELECT DISTINCT key, ms FROM passed
                     WHERE watermark IS NULL OR watermark <= ms + s.lateness)
    SELECT id, low, high, watermark IS NULL OR watermark < high + s.lateness
    FROM (SELECT id, watermark, w.ms - s.size, w.ms + 1
          FROM passed p JOIN windows w ON w.key = p.key AND p.ms BETWEEN w.ms - s.size AND w.ms
          UNION ALL
          SELECT id, watermark, NULL, unnest(ARRAY[ms, ms + s.size]) + 1 FROM passed
         ) p(id, watermark, low, high);
END $$;

CREATE PROCEDURE test.model_sessions(s test.scenario) LANGUAGE plpgsql AS $$
DECLARE
    r record;
BEGIN
    CREATE TABLE sessions (key text, low bigint, high bigint, ids int[]);
    CREATE INDEX ON sessions (key, high);
    FOR r IN SELECT id, ms, ms + gap AS high, key,
                    coalesce(watermark - s.lateness, -1e15)::bigint AS closed
             FROM passed ORDER BY id LOOP
        WITH touched AS (
            DELETE FROM sessions
            WHERE key = r.key AND high > r.closed AND high >= r.ms AND low <= r.high
            RETURNING low, high, ids)
        INSERT INTO sessions
        SELECT r.key, min(low), max(high), array_agg(id)
        FROM (TABLE touched UNION ALL SELECT r.ms, r.high, ARRAY[r.id]) parts, unnest(ids) id
        HAVING max(high) > r.closed;
        IF NOT FOUND THEN
            INSERT INTO assigned VALUES (r.id, r.ms, r.high, false);
        END IF;
    END LOOP;
    INSERT INTO assigned SELECT unnest(ids), low, high, true FROM sessions;
END $$;

-- A key starts a new life when it has expired. Each row has a position in its life.
CREATE PROCEDURE test.model_numbered_windows(s test.scenario, mark bigint) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO assigned
    WITH revivals AS (
        SELECT id, key, ms, moves, greatest(ms, watermark) + s.state_ttl AS expires_at,
               watermark >= max(greatest(ms, watermark) + s.state_ttl) OVER (
                   PARTITION BY key ORDER BY id ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS revives
        FROM passed
    ), lives AS (
        SELECT *, count(*) FILTER (WHERE revives) OVER (PARTITION BY key ORDER BY id) AS life
        FROM revivals
    ), positions AS (
        SELECT *, sum(moves) OVER (PARTITION BY key, life ORDER BY id) - moves AS position,
               max(expires_at) OVER (PARTITION BY key, life) <= mark AS expired
        FROM lives
    ), windows AS (
        SELECT key, life, until, max(position + moves) < until AS is_partial, expired,
               row_number() OVER (PARTITION BY key ORDER BY life, until) AS number
        FROM positions, LATERAL (SELECT (position / s.step + 1) * s.step) u(until)
        GROUP BY key, life, until, expired)
    SELECT id, min(ms) OVER w, max(ms) OVER w, true, number, is_partial,
           NOT is_partial OR windows.expired IS TRUE
    FROM windows JOIN positions USING (key, life)
    WHERE position >= until - s.size AND position < until
    WINDOW w AS (PARTITION BY key, number);
END $$;

-- Fills "kept" with the rows that each window aggregates.
CREATE PROCEDURE test.model_evictors(s test.scenario) LANGUAGE plpgsql AS $$
BEGIN
    CREATE VIEW counted AS SELECT * FROM assigned JOIN passed USING (id)
    WHERE counted AND low IS NOT NULL;
    IF coalesce(s.keep_last, s.keep_within, s.keep_distance) IS NULL THEN
        CREATE VIEW kept AS TABLE counted;
        RETURN;
    END IF;
    CREATE TABLE kept AS
    WITH by_count AS (
        SELECT *, row_number() OVER (PARTITION BY key, low, high, number ORDER BY id DESC) AS age
        FROM counted
    ), by_time AS (
        SELECT *, max(ms) OVER (PARTITION BY key, low, high, number) AS latest
        FROM by_count WHERE (age <= s.keep_last) IS NOT FALSE
    ), by_distance AS (
        SELECT *, first_value(level) OVER (PARTITION BY key, low, high, number ORDER BY age) AS last
        FROM by_time WHERE (ms > latest - s.keep_within) IS NOT FALSE)
    SELECT * FROM by_distance WHERE (abs(level - last) < s.keep_distance) IS NOT FALSE;
END $$;

CREATE FUNCTION test.select_list(s test.scenario, for_model boolean DEFAULT false) RETURNS text
RETURN (SELECT string_agg(format('%s AS c%s', CASE WHEN for_model THEN test.in_plain_sql(item)
                                                   ELSE item END, n), ', ')
        FROM unnest(s.keys || s.aggregates) WITH ORDINALITY u(item, n))
       || CASE WHEN s.cascades THEN ', count(*) AS n' ELSE '' END;

-- Fills "expected" with what the live view should show, were there no retention.
CREATE PROCEDURE test.model(s test.scenario, mark bigint) LANGUAGE plpgsql AS $$
DECLARE
    numbered boolean := test.is_numbered(s);
BEGIN
    EXECUTE format('CREATE TABLE passed AS SELECT *, ROW(%s)::text AS key, %s AS gap, '
                   '((%s) IS TRUE)::int AS moves FROM planned %s places USING (k_int4) '
                   'WHERE %s AND %s AND %s',
                   array_to_string(s.keys, ', '), s.gap, coalesce(s.close_when, 'true'),
                   coalesce(s.lookup, 'LEFT JOIN'), s.filter, coalesce(s.lookup_filter, 'true'),
                   CASE WHEN s.clock IS NULL THEN 'true' ELSE 'txn > 0' END);
    EXECUTE format('CREATE TABLE raised AS SELECT id FROM passed WHERE %s', coalesce(s.raising, 'false'));
    DELETE FROM passed WHERE id IN (TABLE raised);
    CREATE TABLE assigned (id int, low bigint, high bigint, counted boolean, number bigint,
                           is_partial boolean, is_final boolean);
    IF numbered THEN
        CALL test.model_numbered_windows(s, mark);
    ELSIF s.kind = 'session' THEN
        CALL test.model_sessions(s);
    ELSIF s.kind = 'rolling' THEN
        CALL test.model_rolling_windows(s);
    ELSE
        CALL test.model_time_windows(s);
    END IF;
    ANALYZE assigned (id), passed (id);
    CALL test.model_evictors(s);

    EXECUTE format($q$
        CREATE TABLE expected AS SELECT * FROM (
            SELECT test.instant(low) AS window_start, test.instant(high) + %L AS window_end, %s %s,
                   coalesce(is_partial, high > %s) AS is_partial,
                   coalesce(is_final, high <= %s) AS is_final,
                   %s() OVER (PARTITION BY %s ORDER BY %s) AS place
            FROM kept GROUP BY %s low, high, number, is_partial, is_final HAVING %s) q
        WHERE (place <= %L) IS NOT FALSE $q$,
        CASE WHEN s.kind = 'rolling' THEN -999 ELSE numbered::int END || ' us',
        CASE WHEN numbered THEN 'number AS window_number,' END,
        test.select_list(s, for_model => true), mark, mark - s.lateness,
        CASE WHEN s.with_ties THEN 'rank' ELSE 'row_number' END,
        concat_ws(', ', 'low, high', s.limit_by),
        array_to_string(coalesce(s.ordering, 'low') || CASE WHEN NOT s.with_ties THEN s.keys END, ', '),
        array_to_string(s.keys || ''::text, ', '), s.having_clause, s.top);
    ALTER TABLE expected DROP place;
END $$;

CREATE FUNCTION test.window_call(s test.scenario, ts text) RETURNS text
RETURN format('windowstream.%s(%s, %s)', s.kind, ts, CASE s.kind
    WHEN 'session' THEN format('(%s) * interval ''1 ms''', s.gap)
    WHEN 'count_window' THEN format('%s, %s', s.size, s.step)
    WHEN 'global_window' THEN s.close_when
    WHEN 'rolling' THEN quote_literal(test.ms(s.size))
    WHEN 'tumble' THEN format('%L, %L', test.ms(s.size), test.ms(s.start_offset))
    ELSE format('%L, %L, %L', test.ms(s.step), test.ms(s.size), test.ms(s.start_offset))
END);

CREATE FUNCTION test.create_call(s test.scenario, source text) RETURNS text
RETURN format('SELECT windowstream.create_view(''v'', $q$ %s $q$, %s)',
    concat_ws(' ', 'SELECT', test.select_list(s), 'FROM events', s.lookup || ' places USING (k_int4)',
              'WHERE', s.filter, 'AND ' || s.lookup_filter,
              'GROUP BY', array_to_string(s.keys || ''::text, ', '),
              test.window_call(s, coalesce('windowstream.' || s.clock || '()', 'ts')),
              'HAVING', s.having_clause,
              'ORDER BY ' || s.ordering || ' FETCH FIRST ' || s.top
                  || CASE WHEN s.with_ties THEN ' ROWS WITH TIES' ELSE ' ROWS ONLY' END),
    (SELECT concat_ws(', ', string_agg(format('%s => %L', name, value), ', '), s.early)
     FROM (VALUES ('source', source), ('watermark_delay', s.delay || ' ms'),
                  ('allowed_lateness', s.lateness || ' ms'), ('idle_timeout', s.idle_timeout || ' ms'),
                  ('watermark_by', s.watermark_by), ('max_watermark_delay', s.max_delay || ' ms'),
                  ('keep_last', s.keep_last::text), ('keep_within', s.keep_within || ' ms'),
                  ('keep_near', CASE WHEN s.keep_distance > 0 THEN 'level' END),
                  ('keep_distance', s.keep_distance::text), ('state_ttl', s.state_ttl || ' ms'),
                  ('retention', s.retention || ' ms'), ('partition_every', s.partition_every || ' ms'),
                  ('limit_by', CASE WHEN s.limit_by <> '' THEN '{c1}' END)) o(name, value)
     WHERE value IS NOT NULL));

CREATE FUNCTION test.cascade_query(parent text, child text) RETURNS text
RETURN format('SELECT count(*), sum(n) AS n FROM %s GROUP BY windowstream.%s', parent,
              CASE child WHEN 'child' THEN 'hop(window_time, ''7 s'', ''14 s'')'
                         ELSE 'tumble(window_time, ''30 s'')' END);

-- A few seeds, of many transactions each, that use every feature between them.
CREATE FUNCTION test.covering_seeds(seed int) RETURNS SETOF int LANGUAGE plpgsql AS $$
DECLARE
    wanted text[] := ARRAY['commit_time', 'processing_time', 'idle_timeout => ''\d+ ms''(?!, watermark_by)',
        'watermark_by', 'max_watermark_delay', 'emit_every ', 'emit_every_event_time',
        'emit_every_rows', 'count_window', 'global_window', 'state_ttl', 'keep_last', 'keep_within',
        'keep_near', 'events JOIN', 'LEFT JOIN', 'WITH TIES', 'limit_by', 'count\(\*\) AS n ',
        'retention', 'session', 'hop', 'cumulate', 'rolling', '\.(first|last)',
        'increase|time_weighted_avg', 'partition_every'];
    unused text[];
    s test.scenario;
BEGIN
    WHILE wanted <> '{}' LOOP
        seed := seed + 1;
        s := test.scenario_of(seed);
        CONTINUE WHEN s.rows <> 300 OR s.transaction_rows <> 15 OR s.having_clause <> 'true'
                      OR s.delay > 60000;
        unused := ARRAY(SELECT w FROM unnest(wanted) w WHERE test.create_call(s, 'table') !~ w);
        IF cardinality(wanted) - cardinality(unused) > cardinality(wanted) / 6 THEN
            wanted := unused;
            RETURN NEXT seed;
        END IF;
    END LOOP;
END $$;

CREATE PROCEDURE test.set_paused(wanted boolean) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM CASE WHEN wanted THEN windowstream.pause('v') ELSE windowstream.resume('v') END
    FROM windowstream.views WHERE view_name = 'v'::regclass AND paused <> wanted;
    COMMIT;
END $$;

-- Sends a transaction, and lets the worker batch it in one of several ways.
CREATE PROCEDURE test.send_transaction(s test.scenario, n bigint) LANGUAGE plpgsql AS $$
DECLARE
    t record;
    is_paused boolean := (SELECT paused FROM windowstream.views WHERE view_name = 'v'::regclass);
BEGIN
    SELECT * INTO t FROM transactions WHERE txn = n;
    PERFORM windowstream.set_clock(test.instant(t.clock)) WHERE test.needs_clock(s);
    INSERT INTO events SELECT * FROM planned WHERE txn = n AND n > 0 ORDER BY id;
    COMMIT;
    IF s.max_delay IS NOT NULL THEN
        PERFORM windowstream.sync('pilot');
        UPDATE transactions SET watermark_seen = floor(extract(epoch FROM watermark) * 1000)
        FROM windowstream.stats WHERE view_name = 'pilot'::regclass AND txn = n;
    END IF;
    IF t.silence > 0 OR s.clock = 'processing_time' THEN
        CALL test.set_paused(false);
        PERFORM windowstream.sync('v');
        PERFORM windowstream.set_clock(test.instant(t.clock + t.silence));
        PERFORM windowstream.sync('v');
    ELSIF random() < 0.1 THEN
        CALL test.set_paused(NOT is_paused);
    ELSIF NOT is_paused AND random() < 0.3 THEN
        PERFORM CASE WHEN random() < 0.2 THEN windowstream.flush('v') ELSE windowstream.sync('v') END;
    END IF;
    COMMIT;
END $$;

CREATE FUNCTION test.begin_turn(seed int) RETURNS test.scenario LANGUAGE plpgsql AS $$
BEGIN
    SET client_min_messages = warning;
    SET jit = off;
    EXECUTE format('SET search_path = property_%s, test, public', seed);
    RETURN (SELECT s FROM setting);
END $$;

-- The clock is the whole server's, so a view that depends on it runs only while it has its turn.
CREATE PROCEDURE test.end_turn(s test.scenario) LANGUAGE plpgsql AS $$
BEGIN
    IF test.needs_clock(s) THEN
        CALL test.set_paused(true);
        PERFORM windowstream.set_clock(NULL);
    END IF;
END $$;

-- A bulky view has megabytes of state.
CREATE PROCEDURE test.begin_property(seed int, source text DEFAULT 'table', bulky boolean DEFAULT false)
LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario := test.scenario_of(seed);
    name text;
BEGIN
    CALL test.enter('property_' || seed);
    FOREACH name IN ARRAY coalesce(s.own_aggregates, '{}') LOOP
        CALL test.create_aggregate(name);
    END LOOP;
    IF source = 'logical' AND s.clock IS NOT NULL THEN
        s.clock := 'processing_time';  -- Commit times in the WAL are always the real ones.
    END IF;
    IF bulky THEN
        SELECT 1200, 150, s.keys || 'id % 400'::text,
               s.aggregates || 'length(max(repeat(repeat(label, 60), 60)))'::text
        INTO s.rows, s.transaction_rows, s.keys, s.aggregates;
    END IF;
    CREATE TABLE setting AS SELECT s, test.create_call(s, source) AS call;
    CALL test.plan_stream(s);
    CREATE TABLE events (LIKE planned, PRIMARY KEY (id));
    INSERT INTO events SELECT * FROM planned WHERE txn = 0;
    CLUSTER events USING events_pkey;  -- A backfill arrives in the order of storage.

    PERFORM windowstream.set_clock(test.instant(min(clock))) FROM transactions
    HAVING test.needs_clock(s);
    EXECUTE test.create_call(s, source);
    IF s.cascades THEN
        SET LOCAL client_min_messages = error;  -- These are misaligned on purpose.
        PERFORM windowstream.create_view('child', test.cascade_query('v', 'child'));
        PERFORM windowstream.create_view('grandchild', test.cascade_query('child', 'grandchild'));
    END IF;
    IF s.max_delay IS NOT NULL THEN
        PERFORM windowstream.create_view('pilot',
            'SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, ''1 day'')',
            watermark_delay => test.ms(s.delay), max_watermark_delay => test.ms(s.max_delay));
        COMMIT;
        PERFORM windowstream.sync('pilot');
    END IF;
    COMMIT;
    PERFORM windowstream.sync('v');
    CALL test.end_turn(s);
END $$;

-- Sends one of so many parts of the stream.
CREATE PROCEDURE test.send_part(seed int, part int, parts int) LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario := test.begin_turn(seed);
    n bigint;
BEGIN
    PERFORM setseed(-1.0 / seed / part);
    FOREACH n IN ARRAY ARRAY(SELECT txn FROM (SELECT txn, ntile(parts) OVER (ORDER BY txn)
                                              FROM transactions) t WHERE ntile = part) LOOP
        CALL test.send_transaction(s, n);
    END LOOP;
    CALL test.end_turn(s);
END $$;

-- Has the view read what was sent, at the time at which it was left.
CREATE PROCEDURE test.catch_up(seed int) LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario := test.begin_turn(seed);
BEGIN
    PERFORM windowstream.set_clock(test.instant(max(clock + silence))) FROM transactions
    WHERE txn IN (SELECT txn FROM events) HAVING test.needs_clock(s);
    CALL test.set_paused(false);
    PERFORM windowstream.sync('v');
END $$;

CREATE FUNCTION test.check_cascades() RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    CREATE OR REPLACE VIEW closed AS
    SELECT n, window_end - interval '1 us' AS window_time FROM expected WHERE is_final;
    PERFORM windowstream.sync('grandchild');
    RETURN QUERY SELECT 'child: ' || test.compare(
        'child_live', test.batch_query(test.cascade_query('closed', 'child')), may_be_empty => true);
    RETURN QUERY SELECT 'grandchild: ' || test.compare(
        'grandchild_live', test.batch_query(test.cascade_query('child', 'grandchild')),
        may_be_empty => true);
    RETURN QUERY SELECT 'cascade quarantine: ' || q::text
        FROM (TABLE child_quarantine UNION ALL TABLE grandchild_quarantine) q LIMIT 3;
    PERFORM windowstream.sync('v');
END $$;

-- A row that would raise may be found late first. Retention goes by the clock, so under it
-- any entry may be gone.
CREATE FUNCTION test.check_quarantine(s test.scenario) RETURNS SETOF text
LANGUAGE sql AS $$
SELECT 'quarantine: ' || difference FROM test.diff(
    $q$
        SELECT id, CASE WHEN reason = 'late' AND id IN (TABLE raised) THEN 'error' ELSE reason END,
               event_time, date_trunc('ms', watermark)
        FROM v_quarantine, CAST(source_row->>'id' AS int) id $q$,
    format($q$
        SELECT id, reason, ts, test.instant(watermark) FROM planned JOIN (
            SELECT id, CASE WHEN bool_or(counted) THEN 'partly_late' ELSE 'late' END
            FROM assigned GROUP BY id HAVING NOT bool_and(counted)
            UNION ALL
            SELECT id, 'error' FROM raised
            UNION ALL
            SELECT id, 'no_match' FROM planned
            WHERE %L AND %s AND (%L OR txn > 0) AND (k_int4 IN (SELECT k_int4 FROM places)) IS NOT TRUE
        ) q(id, reason) USING (id) $q$,
        s.lookup = 'JOIN', s.filter, s.clock IS NULL),
    may_be_empty => true) difference
WHERE s.retention IS NULL OR difference NOT LIKE 'missing%'
$$;

-- After the last rolling window that lacks a row, plain calls of aggregates give what OVER does.
CREATE FUNCTION test.check_frames(s test.scenario, removed_until timestamptz) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
    names text;
    items text;
    whole_after timestamptz := (SELECT test.instant(max(high)) FROM assigned WHERE NOT counted);
BEGIN
    SELECT string_agg(', c' || n, ''),
           string_agg(format(', %s %s AS c%s', item, CASE WHEN NOT is_key THEN 'OVER w' END, n), '')
    INTO names, items
    FROM unnest(s.keys || s.aggregates) WITH ORDINALITY u(item, n),
         LATERAL (SELECT n <= cardinality(s.keys)) k(is_key)
    WHERE is_key OR item ~ '^[\w.]+\([^()]*\)( FILTER [^()]*\([^()]*\))?$' AND item !~ 'DISTINCT|ORDER BY';
    EXECUTE format('CREATE VIEW framed AS SELECT window_end %s FROM v_live', names);
    RETURN QUERY SELECT 'OVER: ' || test.compare('framed'::text::regclass, format($q$
            SELECT DISTINCT ON (key, ts) ts + '1 us' AS window_end %s FROM passed
            WINDOW w AS (PARTITION BY key ORDER BY ts RANGE BETWEEN %L PRECEDING AND CURRENT ROW) $q$,
            items, test.ms(s.size)),
        format('window_end > %L', greatest(removed_until, whole_after)), may_be_empty => true);
END $$;

-- The condition on the expected rows that retention has left. It drops only whole partitions.
CREATE FUNCTION test.is_retained(removed_until timestamptz) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN format('(window_end > %L OR %L AND window_end IN (SELECT window_end FROM v))',
                  removed_until, (SELECT (s).partition_every IS NOT NULL FROM setting));
END $$;

-- Compares the rows of the result table that pass a filter.
CREATE FUNCTION test.check_table(title text, removed_until timestamptz, filter text DEFAULT 'true')
RETURNS SETOF text LANGUAGE sql AS $$
SELECT title || ': ' || test.compare('v'::text::regclass, format(
    'SELECT %s FROM expected WHERE %s',
    (SELECT string_agg(attname, ', ') FROM pg_attribute
     WHERE attrelid = 'expected'::text::regclass AND attnum > 0 AND NOT attisdropped
       AND attname <> 'is_final'),
    test.is_retained(removed_until)), filter, may_be_empty => true)
$$;

CREATE FUNCTION test.check_stream(s test.scenario, mark bigint, newest bigint) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
    removed_until timestamptz := CASE WHEN s.retention IS NULL THEN '-infinity'
        ELSE test.instant(mark - greatest(s.retention, s.lateness)) END;
BEGIN
    RETURN QUERY SELECT 'watermark: ' || watermark FROM windowstream.stats
        WHERE view_name = 'v'::regclass AND s.max_delay IS NULL
          AND watermark IS DISTINCT FROM test.instant(mark);
    IF s.cascades THEN
        RETURN QUERY SELECT test.check_cascades();
    END IF;
    RETURN QUERY SELECT 'live: ' || test.compare(
        'v_live', 'SELECT * FROM expected WHERE ' || test.is_retained(removed_until),
        may_be_empty => true);
    IF s.kind = 'rolling' AND s.having_clause = 'true'
       AND coalesce(s.keep_last, s.keep_within, s.keep_distance) IS NULL THEN
        RETURN QUERY SELECT test.check_frames(s, removed_until);
    END IF;
    RETURN QUERY SELECT test.check_quarantine(s);
    RETURN QUERY SELECT test.check_table('fired', removed_until, CASE
        WHEN s.early = 'emit_every_rows => 1' THEN 'true'
        WHEN test.is_numbered(s) THEN 'NOT is_partial'
        ELSE format('window_end <= %L OR NOT is_partial', test.instant(mark)) END);
    IF random() < 0.5 THEN
        PERFORM windowstream.flush('v');
        RETURN QUERY SELECT test.check_table('flushed', removed_until);
    END IF;

    PERFORM windowstream.advance_watermark('v', 'infinity');
    UPDATE expected SET is_partial = is_partial AND test.is_numbered(s), is_final = true;
    IF s.cascades THEN
        RETURN QUERY SELECT test.check_cascades();
    END IF;
    RETURN QUERY SELECT test.check_table(
        'final', coalesce(test.instant(newest - s.retention), '-infinity'));
END $$;

-- Raises if the view and the model differ, and otherwise drops the schema.
CREATE PROCEDURE test.end_property(seed int) LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario := test.begin_turn(seed);
    mark bigint;
    newest bigint;
    faults text;
BEGIN
    CALL test.catch_up(seed);
    CALL test.model_watermark(s, mark, newest);
    CALL test.model(s, mark);
    COMMIT;
    SELECT string_agg(fault, E'\n') INTO faults FROM test.check_stream(s, mark, newest) fault;
    PERFORM windowstream.set_clock(NULL);
    IF faults IS NOT NULL THEN
        RAISE 'seed %: %', seed, (SELECT call FROM setting) USING DETAIL = faults;
    END IF;
    COMMIT;
    EXECUTE format('DROP SCHEMA property_%s CASCADE', seed);
END $$;

CREATE PROCEDURE test.properties(first int, last int, source text DEFAULT 'table',
                                 bulky boolean DEFAULT false) LANGUAGE plpgsql AS $$
BEGIN
    FOR seed IN first .. last LOOP
        CALL test.begin_property(seed, source, bulky);
        CALL test.send_part(seed, 1, 1);
        CALL test.end_property(seed);
        COMMIT;
    END LOOP;
END $$;
