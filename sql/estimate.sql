-- estimate against the state that views really hold.
CALL test.enter('estimate');

-- The benchmark's workloads at a fiftieth of their keys and rate, which leaves each key's rows alike.
CREATE TABLE events (ts timestamptz NOT NULL, k int NOT NULL, wide int NOT NULL, amount int NOT NULL,
                     shop text NOT NULL, price numeric(12, 2) NOT NULL);
CREATE TABLE workloads AS
SELECT name, keys, format('SELECT %s, %s FROM events GROUP BY 1, windowstream.%s', key,
                          coalesce(aggregates, 'count(*), sum(amount), min(amount), max(amount)'), call) AS query
FROM (VALUES ('tumble', 20, 'k', NULL, $$tumble(ts, '1 minute')$$),
             ('tumble_wide', 2000, 'wide', NULL, $$tumble(ts, '1 minute')$$),
             ('hop', 20, 'k', NULL, $$hop(ts, '10 s', '5 minutes')$$),
             ('cumulate', 20, 'k', NULL, $$cumulate(ts, '10 s', '10 minutes')$$),
             ('session', 2000, 'wide', NULL, $$session(ts, '30 s')$$),
             ('text_numeric', 20, 'shop', 'sum(price), avg(price)', $$tumble(ts, '1 minute')$$),
             ('distinct_count', 20, 'k', 'count(DISTINCT amount)', $$tumble(ts, '1 minute')$$),
             ('percentile', 20, 'k', 'percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)',
              $$tumble(ts, '1 minute')$$),
             ('ends', 2000, 'wide', 'first(repeat(shop, 4), ts), last(price, ts)', $$tumble(ts, '1 minute')$$),
             ('increase', 20, 'k', 'increase(amount, ts)', $$tumble(ts, '1 minute')$$),
             ('rolling', 2000, 'wide', NULL, $$rolling(ts, '1 minute')$$),
             ('counted', 2000, 'wide', NULL, $$count_window(ts, 12, 4)$$)) v(name, keys, key, aggregates, call);
SELECT count(windowstream.create_view(name, query, watermark_delay => '2 s', allowed_lateness => '0'))
FROM workloads;
SELECT windowstream.sync() \gset

-- Twenty minutes of rows. The second ten are measured, at many points within a window.
CREATE TABLE samples (name text, state_bytes bigint, open_windows bigint);
DO $$
BEGIN
    FOR part IN 0..51 LOOP
        INSERT INTO events
        SELECT t(i / 200.0), h % 20, h, pick(i, 2, 9973), 'shop-' || h % 20, pick(i, 3, 99991) * 0.01
        FROM generate_series(part * 4700, part * 4700 + 4699) i, pick(i, 1, 2000) h;
        COMMIT;
        CONTINUE WHEN part < 26;
        PERFORM windowstream.sync();
        INSERT INTO samples SELECT view_name, state_bytes, open_windows FROM windowstream.stats;
    END LOOP;
END $$;
ANALYZE events;

CREATE FUNCTION hourly_rows(view regclass, OUT rows bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT count(*) * 6 FROM %s WHERE window_end > t(600) AND window_end <= t(1200)', view)
        INTO rows;
END $$;
CREATE FUNCTION verdict(estimated numeric, measured numeric) RETURNS text
RETURN CASE WHEN estimated / measured BETWEEN 1 / 1.5 AND 1.5 THEN 'close'
            ELSE format('%s for %s', estimated, round(measured)) END;
SELECT name, verdict(e.open_windows, avg(s.open_windows)) AS open_windows,
       verdict(e.state_bytes, avg(s.state_bytes)) AS state_bytes,
       verdict(peak_state_bytes, max(s.state_bytes)) AS peak,
       verdict(result_rows_per_hour, hourly_rows(name::regclass)) AS result_rows
FROM workloads JOIN samples s USING (name), windowstream.estimate(query, keys, 200, '2 s', '0') e
GROUP BY name, e.open_windows, e.state_bytes, peak_state_bytes, result_rows_per_hour ORDER BY name;

-- Without a rate every key is busy, and what depends on the rate is NULL.
SELECT name, open_windows, state_bytes IS NOT NULL AS has_size, result_rows_per_hour
FROM workloads, windowstream.estimate(query, 1000) WHERE name IN ('tumble', 'hop', 'rolling', 'session', 'percentile')
ORDER BY name;

SELECT arguments, outcome(format('SELECT windowstream.estimate(%s) FROM workloads', arguments))
FROM unnest(ARRAY['query, 0', 'query, NULL', 'NULL, 1', 'query, 1, -1', 'query, 1, ''NaN''',
                  'query, 1, 1, ''-1 s''', '''SELECT 1'', 1', 'query, 9223372036854775807, 1e300']) arguments;

CALL test.leave();
