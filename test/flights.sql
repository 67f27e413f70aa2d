-- The script behind test/flights. The CSV comes on standard input.
CALL test.enter('replay');

CREATE TABLE recorded (id serial PRIMARY KEY, event_time timestamptz, arrival_time timestamptz,
                       carrier text, flight int, origin text, dest text, dep_delay_min int,
                       arr_delay_min int, distance_miles int);
\copy recorded (event_time, arrival_time, carrier, flight, origin, dest, dep_delay_min, arr_delay_min, distance_miles) FROM pstdin CSV HEADER
CREATE TABLE flights (LIKE recorded INCLUDING INDEXES);

CALL create_view('daily', $$
    SELECT origin, count(*) AS flights, sum(distance_miles) AS miles, avg(arr_delay_min) AS delay
    FROM flights
    GROUP BY origin, windowstream.tumble(event_time, '1 day', time_zone => 'America/New_York') $$,
    :'delay', :'lateness');
CALL create_view('hourly', $$
    SELECT origin, count(*) AS flights,
           percentile_cont(0.9) WITHIN GROUP (ORDER BY dep_delay_min) AS p90
    FROM flights GROUP BY origin, windowstream.hop(event_time, '15 minutes', '1 hour') $$,
    :'delay', :'lateness');
CALL create_view('banks', $$
    SELECT origin, carrier, count(*) AS flights, max(dep_delay_min) AS worst
    FROM flights GROUP BY origin, carrier, windowstream.session(event_time, '30 minutes') $$,
    :'delay', :'lateness');
SELECT windowstream.sync() \gset

SELECT format('INSERT INTO flights SELECT * FROM recorded WHERE id BETWEEN %s AND %s ORDER BY id',
              first, first + 99)
FROM generate_series(1, (SELECT max(id) FROM recorded), 100) first \gexec
SELECT count(windowstream.advance_watermark(view, 'infinity')) FROM definitions \gset

CREATE FUNCTION report(view regclass, query text, OUT windows bigint, OUT batch_windows bigint,
                       OUT identical bigint, OUT late bigint, OUT partly_late bigint,
                       OUT other bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format($q$
        WITH streamed AS (
                 SELECT to_jsonb(v) - '{window_time,is_partial,emitted_at}'::text[] FROM %1$s v),
             batch AS (SELECT to_jsonb(b) FROM (%3$s) b)
        SELECT (SELECT count(*) FROM streamed), (SELECT count(*) FROM batch),
               (SELECT count(*) FROM (TABLE streamed INTERSECT ALL TABLE batch) i),
               count(*) FILTER (WHERE reason = 'late'),
               count(*) FILTER (WHERE reason = 'partly_late'),
               count(*) FILTER (WHERE reason NOT IN ('late', 'partly_late'))
        FROM %2$s
    $q$, view, part(view, '_quarantine'), batch_query(query))
    INTO windows, batch_windows, identical, late, partly_late, other;
END $$;

SELECT count(*) AS rows FROM flights \gset
\echo :rows rows, watermark_delay :'delay', allowed_lateness :'lateness'
\echo
\echo 'Against a batch query over all rows:'
SELECT view, r.* FROM definitions, report(view, query) r ORDER BY 1;

-- The batch queries again, less what the quarantine says was left out. A partly late row is
-- missing from the hops that had closed at its watermark.
CREATE VIEW daily_rows AS
SELECT * FROM flights WHERE id NOT IN (SELECT (source_row->>'id')::int FROM daily_quarantine);
CREATE VIEW hourly_rows AS
SELECT f.*, w FROM flights f LEFT JOIN hourly_quarantine q ON (source_row->>'id')::int = id,
     windowstream.hop(f.event_time, '15 minutes', '1 hour') w
WHERE watermark IS NULL OR upper(w) + :'lateness' > watermark;
CREATE VIEW banks_rows AS
SELECT * FROM flights WHERE id NOT IN (SELECT (source_row->>'id')::int FROM banks_quarantine);

-- A closed session is forgotten, so a later one may overlap it where the batch query has one.
CREATE VIEW banks_joined AS
SELECT lower(span) AS window_start, upper(span) AS window_end, origin, carrier,
       sum(flights)::bigint AS flights, max(worst) AS worst
FROM banks JOIN (SELECT origin, carrier, unnest(range_agg(tstzrange(window_start, window_end))) AS span
                 FROM banks GROUP BY origin, carrier) joined USING (origin, carrier)
WHERE span @> window_start GROUP BY span, origin, carrier;

CREATE TABLE faults AS
SELECT 'daily' AS view, compare('daily', batch_query(replace(query, 'FROM flights', 'FROM daily_rows')))
FROM definitions WHERE view = 'daily'::regclass
UNION ALL
SELECT 'hourly', compare('hourly', $$
    SELECT lower(w) AS window_start, upper(w) AS window_end, origin, count(*) AS flights,
           percentile_cont(0.9) WITHIN GROUP (ORDER BY dep_delay_min) AS p90
    FROM hourly_rows GROUP BY w, origin $$)
UNION ALL
SELECT 'banks', compare('banks_joined', batch_query(replace(query, 'FROM flights', 'FROM banks_rows')))
FROM definitions WHERE view = 'banks'::regclass;

\echo 'Against a batch query over the rows that were not quarantined:'
SELECT d.view, coalesce(string_agg(compare, E'\n'), 'identical') AS comparison
FROM definitions d LEFT JOIN faults f ON f.view = d.view::text GROUP BY 1 ORDER BY 1;
SELECT (SELECT count(*) FROM banks) - count(*) AS joined FROM banks_joined \gset
\echo Sessions that overlap a closed one, and were joined to it for that comparison: :joined

DO $$ BEGIN ASSERT NOT EXISTS (TABLE faults), 'the views differ from the batch queries'; END $$;
