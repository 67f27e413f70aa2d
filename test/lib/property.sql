-- One random view and stream for each seed, against a model written from the documented rules.
-- The model decides which windows count each row, with arithmetic of its own; plain GROUP BY
-- does the rest. To look into a failure: CALL test.property(seed), then read schema "property".

CREATE FUNCTION test.any_of(VARIADIC choices text[]) RETURNS text
RETURN choices[1 + floor(random() * cardinality(choices))];

CREATE FUNCTION test.some_of(n int, VARIADIC choices text[]) RETURNS text[]
RETURN ARRAY(SELECT c FROM unnest(choices) c ORDER BY random() LIMIT n);

-- Lengths are in milliseconds. "step" is the slide of a hop and the size of a tumble.
CREATE TYPE test.scenario AS (
    kind text, step bigint, size bigint, start_offset bigint, gap text, delay bigint,
    lateness bigint, keys text[], aggregates text[], filter text, having_clause text,
    origin bigint, rows int, disorder bigint, transaction_rows int, backfilled int);

CREATE FUNCTION test.ms(n bigint) RETURNS interval IMMUTABLE RETURN n * interval '1 millisecond';

CREATE FUNCTION test.instant(n bigint) RETURNS timestamptz IMMUTABLE
RETURN (timestamp 'epoch' + n / 1000 * interval '1 second' + test.ms(n % 1000)) AT TIME ZONE 'UTC';

CREATE FUNCTION test.random_scenario() RETURNS test.scenario LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario;
BEGIN
    s.kind := test.any_of('tumble', 'hop', 'hop', 'cumulate', 'session', 'session');
    s.step := test.any_of('250', '1000', '3000', '7001', '20000');
    s.size := s.step * CASE s.kind WHEN 'tumble' THEN 1 ELSE test.any_of('1', '2', '5', '13')::int END;
    IF s.kind = 'hop' AND random() < 0.4 THEN
        s.size := s.size + s.step / 3;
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

-- Fills "planned" with two minutes of rows, each with its transaction and the watermark that
-- it meets. Transaction 0 is the backfill.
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
           'l' || abs(v) % 9 AS label
    FROM drawn;

    UPDATE planned SET watermark = newest - s.delay
    FROM (SELECT txn, max(max(ms)) OVER (ORDER BY txn ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW)
          FROM planned GROUP BY txn) earlier(txn, newest)
    WHERE planned.txn = earlier.txn;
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

CREATE PROCEDURE test.model_sessions(s test.scenario) LANGUAGE plpgsql AS $$
DECLARE
    r record;
BEGIN
    CREATE TABLE sessions (key text, low bigint, high bigint, ids int[]);
    CREATE INDEX ON sessions (key, high);
    FOR r IN EXECUTE format('SELECT id, ms, ms + %s AS high, ROW(%s)::text AS key, '
                            '       coalesce(watermark - $1, -1e15)::bigint AS closed '
                            'FROM passed ORDER BY id', s.gap, array_to_string(s.keys, ', '))
             USING s.lateness LOOP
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

CREATE FUNCTION test.window_call(s test.scenario) RETURNS text
RETURN CASE s.kind
    WHEN 'session' THEN format('session(ts, (%s) * interval ''1 ms'')', s.gap)
    WHEN 'tumble' THEN format('tumble(ts, %L, %L)', test.ms(s.size), test.ms(s.start_offset))
    ELSE format('%s(ts, %L, %L, %L)', s.kind, test.ms(s.step), test.ms(s.size),
                test.ms(s.start_offset))
END;

-- Sends the planned transactions, letting the worker batch them in different ways.
CREATE PROCEDURE test.send_stream() LANGUAGE plpgsql AS $$
DECLARE
    paused boolean := false;
BEGIN
    FOR n IN 1 .. (SELECT max(txn) FROM planned) LOOP
        INSERT INTO events SELECT * FROM planned WHERE txn = n ORDER BY id;
        COMMIT;
        IF random() < 0.1 THEN
            paused := NOT paused;
            PERFORM CASE WHEN paused THEN windowstream.pause('v') ELSE windowstream.resume('v') END;
        ELSIF NOT paused AND random() < 0.3 THEN
            PERFORM CASE WHEN random() < 0.2 THEN windowstream.flush('v')
                         ELSE windowstream.sync('v') END;
        END IF;
        COMMIT;
    END LOOP;
    IF paused THEN
        PERFORM windowstream.resume('v');
        COMMIT;
    END IF;
    PERFORM windowstream.sync('v');
END $$;

CREATE FUNCTION test.check_stream(s test.scenario, model text) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
    watermark timestamptz := (SELECT test.instant(max(ms) - s.delay) FROM planned);
BEGIN
    RETURN QUERY SELECT 'live: ' || test.compare('v_live', model, may_be_empty => true);
    RETURN QUERY SELECT 'fired: ' || test.compare('v', model, format('window_end <= %L', watermark),
                                                  may_be_empty => true);
    RETURN QUERY SELECT 'flags: ' || l::text FROM v_live l
        WHERE is_partial <> (window_end > watermark)
           OR is_final <> (window_end + test.ms(s.lateness) <= watermark) LIMIT 3;
    RETURN QUERY SELECT 'quarantine: ' || test.diff(
        'SELECT (source_row->>''id'')::int, reason, event_time, watermark FROM v_quarantine',
        'SELECT id, CASE WHEN bool_or(counted) THEN ''partly_late'' ELSE ''late'' END, ts, '
        '       test.instant(watermark) '
        'FROM assigned JOIN planned USING (id) GROUP BY id, ts, watermark '
        'HAVING NOT bool_and(counted)', may_be_empty => true);

    PERFORM windowstream.advance_watermark('v', 'infinity');
    RETURN QUERY SELECT 'final: ' || test.compare('v', model, may_be_empty => true);
    RETURN QUERY SELECT 'still partial: ' || v::text FROM v WHERE is_partial LIMIT 3;
END $$;

-- Raises if the view and the model differ.
CREATE PROCEDURE test.property(seed int) LANGUAGE plpgsql AS $$
DECLARE
    s test.scenario;
    list text;
    keys text;
    query text;
    faults text;
BEGIN
    SET client_min_messages = warning;
    DROP SCHEMA IF EXISTS property CASCADE;
    CALL test.enter('property');
    PERFORM setseed(1.0 / seed);
    s := test.random_scenario();
    SELECT string_agg(format('%s AS c%s', item, n), ', ') INTO list
    FROM unnest(s.keys || s.aggregates) WITH ORDINALITY u(item, n);
    keys := array_to_string(s.keys || ''::text, ', ');
    query := format('SELECT %s FROM events WHERE %s GROUP BY %s windowstream.%s HAVING %s',
                    list, s.filter, keys, test.window_call(s), s.having_clause);

    CALL test.plan_stream(s);
    EXECUTE 'CREATE VIEW passed AS SELECT * FROM planned WHERE ' || s.filter;
    CREATE TABLE assigned (id int, low bigint, high bigint, counted boolean);
    IF s.kind = 'session' THEN
        CALL test.model_sessions(s);
    ELSE
        CALL test.model_time_windows(s);
    END IF;
    ANALYZE planned, assigned;

    CREATE TABLE events (LIKE planned, PRIMARY KEY (id));
    INSERT INTO events SELECT * FROM planned WHERE txn = 0;
    PERFORM windowstream.create_view('v', query, watermark_delay => test.ms(s.delay),
                                     allowed_lateness => test.ms(s.lateness));
    COMMIT;
    PERFORM windowstream.sync('v');
    CALL test.send_stream();
    COMMIT;

    SELECT string_agg(fault, E'\n') INTO faults FROM test.check_stream(s, format(
        'SELECT test.instant(low) AS window_start, test.instant(high) AS window_end, %s '
        'FROM assigned JOIN planned USING (id) WHERE counted GROUP BY %s low, high HAVING %s',
        list, keys, s.having_clause)) fault;
    IF faults IS NOT NULL THEN
        RAISE 'seed %: % (delay %, lateness %)', seed, query, test.ms(s.delay), test.ms(s.lateness)
            USING DETAIL = faults;
    END IF;
END $$;

CREATE PROCEDURE test.properties(first int, last int) LANGUAGE plpgsql AS $$
BEGIN
    FOR seed IN first .. last LOOP
        CALL test.property(seed);
        COMMIT;
    END LOOP;
    CALL test.leave();
END $$;
