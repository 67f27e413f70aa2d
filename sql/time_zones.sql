-- Windows around clock changes.
CALL test.enter('time_zones');

SET TimeZone = 'America/New_York';

-- Local days last 23 or 25 hours, and have as many hourly windows.
SELECT day, upper(day) - lower(day) AS length,
       (SELECT count(DISTINCT windowstream.tumble(ts, '1 hour', time_zone => 'America/New_York'))
        FROM generate_series(lower(day), upper(day) - interval '1 minute', '1 minute') ts) AS hours
FROM unnest('{2024-03-10 12:00, 2024-11-03 12:00}'::timestamptz[]) noon,
     windowstream.tumble(noon, '1 day', time_zone => 'America/New_York') day;

-- A skipped boundary moves to the end of the gap.
SELECT windowstream.tumble(ts, '1 day', '2:30', 'America/New_York')
FROM unnest('{2024-03-10 01:59, 2024-03-10 03:00}'::timestamptz[]) ts;
SELECT DISTINCT windowstream.tumble(ts, '2 hours', time_zone => 'America/New_York')
FROM generate_series(timestamptz '2024-03-10 00:00', '2024-03-10 04:00', '30 minutes') ts ORDER BY 1;

-- A repeated boundary counts twice for steps under a day, and once for longer ones.
SELECT DISTINCT windowstream.tumble(ts, '2 hours', '1:30', 'America/New_York')
FROM generate_series(timestamptz '2024-11-03 00:00', '2024-11-03 03:00', '30 minutes') ts ORDER BY 1;
SELECT DISTINCT windowstream.tumble(ts, '1 day', '1:30', 'America/New_York')
FROM generate_series(timestamptz '2024-11-03 00:00', '2024-11-03 03:00', '30 minutes') ts ORDER BY 1;

-- A hop under a day lasts its size; a longer one ends by the local clock.
SELECT w FROM windowstream.hop(timestamptz '2024-03-10 03:30', '1 hour', '3 hours',
                               time_zone => 'America/New_York') w ORDER BY 1;
SELECT w FROM windowstream.hop(timestamptz '2024-03-10 12:00', '1 day', '2 days',
                               time_zone => 'America/New_York') w ORDER BY 1;
SELECT w FROM windowstream.cumulate(timestamptz '2024-11-03 00:30', '6 hours', '1 day',
                                    time_zone => 'America/New_York') w ORDER BY 1;

-- Samoa skipped 30 December 2011 altogether.
SET TimeZone = 'Pacific/Apia';
SELECT windowstream.tumble(ts, '1 day', time_zone => 'Pacific/Apia')
FROM unnest('{2011-12-29 23:59, 2011-12-31 00:00}'::timestamptz[]) ts;
SELECT w FROM windowstream.hop(timestamptz '2011-12-31 12:00', '1 day', '3 days',
                               time_zone => 'Pacific/Apia') w ORDER BY 1;
SET TimeZone = 'UTC';

-- Each zone's changes in three years, found to the second through the session's zone, because
-- AT TIME ZONE reads names such as CET as abbreviations.
CREATE TABLE changes (zone text, at timestamptz);
DO $$
DECLARE
    zone text;
    low timestamptz;
    high timestamptz;
    middle timestamptz;
BEGIN
    FOR zone IN SELECT name FROM pg_timezone_names WHERE name !~ '^(posix|right)/' LOOP
        PERFORM set_config('TimeZone', zone, true);
        INSERT INTO changes VALUES (zone, t(0));
        FOR low, high IN
            SELECT ts, ts + interval '240 hours'
            FROM unnest('{1969-06-01Z, 2011-01-05Z, 2024-01-01Z}'::timestamptz[]) year,
                 generate_series(year, year + interval '1 year', '240 hours') ts
            WHERE date_part('timezone', ts) <> date_part('timezone', ts + interval '240 hours')
        LOOP
            WHILE high - low > '1 second' LOOP
                middle := to_timestamp(floor((date_part('epoch', low) + date_part('epoch', high)) / 2));
                IF date_part('timezone', middle) = date_part('timezone', low) THEN
                    low := middle;
                ELSE
                    high := middle;
                END IF;
            END LOOP;
            INSERT INTO changes VALUES (zone, high);
        END LOOP;
    END LOOP;
END $$;
SELECT count(DISTINCT zone) > 300 AS many_zones, count(*) > 1000 AS many_changes FROM changes;

-- Tumbling windows tile time: each holds its instant, is the window of its own first and last
-- microsecond, and ends where the next begins.
SET jit = off;
SELECT zone, ts, size, start_offset, w
FROM changes,
     unnest('{-61 min, -1 microsecond, 0, 29 min, 1 hour}'::interval[]) distance,
     (VALUES (interval '10 minutes', interval '0'), ('45 minutes', '0'), ('1 hour', '0'),
             ('2 hours', '30 minutes'), ('1 day', '0'), ('1 day', '90 minutes'), ('1 week', '0'),
             ('1 month', '0')) v(size, start_offset),
     LATERAL (SELECT at + distance) i(ts),
     LATERAL (SELECT windowstream.tumble(ts, size, start_offset, zone) OFFSET 0) f(w)
WHERE (w @> ts
       AND w = windowstream.tumble(lower(w), size, start_offset, zone)
       AND w = windowstream.tumble(upper(w) - interval '1 microsecond', size, start_offset, zone)
       AND upper(w) = lower(windowstream.tumble(upper(w), size, start_offset, zone))) IS NOT TRUE
ORDER BY 1, 2, 3 LIMIT 10;

-- Hops and cumulations hold their instant too, and no window comes twice.
SELECT zone, ts, kind
FROM changes, unnest('{-1 microsecond, 0, 1 hour}'::interval[]) distance,
     LATERAL (SELECT at + distance) i(ts),
     LATERAL (SELECT 'short hop', windowstream.hop(ts, '30 minutes', '100 minutes', '0', zone)
              UNION ALL
              SELECT 'long hop', windowstream.hop(ts, '1 day', '2 days', '0', zone)
              UNION ALL
              SELECT 'cumulate', windowstream.cumulate(ts, '2 hours', '6 hours', '0', zone)) f(kind, w)
GROUP BY zone, ts, kind
HAVING NOT bool_and(w @> ts) OR count(*) <> count(DISTINCT w)
ORDER BY 1, 2, 3 LIMIT 10;

-- Views, which work in slices, cut where the functions do.
CREATE TABLE events (ts timestamptz, v int);
SELECT format('CALL create_view(%L, %L)', 'v' || row_number() OVER (), format(
           'SELECT count(*), sum(v) FROM events GROUP BY windowstream.%s, time_zone => %L)',
           call, zone)) AS statement
INTO TEMP statements
FROM unnest('{America/New_York, Australia/Lord_Howe, America/Havana, Pacific/Apia}'::text[]) zone,
     (VALUES ($$tumble(ts, '45 minutes'$$), ($$tumble(ts, '1 day', '90 minutes'$$),
             ($$hop(ts, '40 minutes', '100 minutes'$$), ($$hop(ts, '1 hour', '1 day'$$),
             ($$hop(ts, '1 day', '3 days'$$), ($$hop(ts, '1 day', '36 hours'$$),
             ($$cumulate(ts, '1 hour', '1 day'$$), ($$cumulate(ts, '30 minutes', '2 hours'$$),
             ($$session(ts, '1 hour', split_every => '1 day'$$)) v(call);
DO $$
DECLARE
    statement text;
    day timestamptz;
BEGIN
    FOR statement IN TABLE statements LOOP
        EXECUTE statement;
    END LOOP;
    COMMIT;
    PERFORM windowstream.sync();
    FOR day IN
        SELECT DISTINCT date_trunc('day', at) + n * interval '1 day'
        FROM changes, generate_series(-1, 1) n
        WHERE zone IN ('America/New_York', 'Australia/Lord_Howe', 'America/Havana', 'Pacific/Apia')
          AND at BETWEEN '2011-01-01' AND '2012-01-01'
        ORDER BY 1
    LOOP
        INSERT INTO events SELECT day + i * interval '20 minutes', i FROM generate_series(0, 71) i;
        COMMIT;
    END LOOP;
END $$;
SELECT * FROM differences(finish => true);

CALL test.leave();
