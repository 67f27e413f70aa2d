-- Views whose time is a reading of a wall clock.
CALL test.enter('local_times');
CREATE TABLE events (ts timestamptz, utc timestamp, zone text, v int,
    mislabeled timestamptz GENERATED ALWAYS AS (utc AT TIME ZONE 'America/Los_Angeles') STORED);

-- Rows of the present are not in the future on any clock, and one that is 61 minutes ahead is,
-- unless only its date counts.
SELECT windowstream.set_clock('2024-06-01 20:00Z') \gset
CREATE TABLE times (name text, time text, zone text DEFAULT 'UTC');
INSERT INTO times VALUES
    ('ahead', $$ ts AT TIME ZONE 'Asia/Tokyo' $$, 'UTC'),
    ('behind', $$ timezone('America/Los_Angeles', ts) $$, 'Asia/Tokyo'),
    ('by_interval', $$ ts AT TIME ZONE interval '5:45' $$, 'UTC'),
    ('by_abbreviation', $$ ts AT TIME ZONE 'CET' $$, 'UTC'),
    ('by_column', $$ ts AT TIME ZONE zone $$, 'UTC'),
    ('twice', $$ utc AT TIME ZONE 'UTC' AT TIME ZONE 'Pacific/Kiritimati' $$, 'UTC'),
    ('by_cast', $$ ts::timestamp $$, 'Asia/Tokyo'),
    ('by_date', $$ ts::date $$, 'Asia/Tokyo'),
    ('shifted', $$ ts AT TIME ZONE 'Asia/Tokyo' + interval '3 hours' $$, 'UTC'),
    ('shifted_instant', $$ ts + interval '9 hours' $$, 'UTC'),
    ('shifted_first', $$ (ts + interval '7 hours') AT TIME ZONE 'America/New_York' $$, 'UTC'),
    ('shifted_inside', $$ date_trunc('minute', utc + interval '9 hours') $$, 'UTC'),
    ('shifted_date', $$ ts::date + 1 $$, 'Asia/Tokyo'),
    ('relabeled', $$ ts AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'UTC' $$, 'UTC'),
    ('put_right', $$ mislabeled AT TIME ZONE 'America/Los_Angeles' AT TIME ZONE 'UTC' $$, 'UTC'),
    ('inside', $$ date_trunc('minute', ts AT TIME ZONE 'Asia/Tokyo') $$, 'UTC');
SELECT count(windowstream.create_view(name, format(
    'SELECT count(*) FROM events GROUP BY windowstream.tumble(%s, ''1 hour'')', time),
    watermark_delay => '0', time_zone => zone)) FROM times \gset
SELECT windowstream.create_view('child', $$ SELECT sum(count) FROM ahead
    GROUP BY windowstream.tumble(window_time, '1 day') $$) \gset
SELECT windowstream.sync() \gset
INSERT INTO events VALUES ('2024-06-01 20:00Z', '2024-06-01 20:00', 'Pacific/Kiritimati'),
                          ('2024-06-01 21:01Z', '2024-06-01 21:01', 'Pacific/Kiritimati');
SELECT windowstream.sync() \gset
INSERT INTO events VALUES ('2024-06-01 20:00Z', '2024-06-01 20:00', 'Pacific/Honolulu');
SELECT windowstream.sync() \gset
SELECT view_name, rows_future, rows_quarantined, watermark::timestamp, watermark_lag,
       (SELECT string_agg(topic, ', ') FROM windowstream.diagnose(view_name)) AS topics
FROM windowstream.stats ORDER BY view_name::text;

-- replace_view() rebuilds the open windows from the same rows.
SELECT windowstream.replace_view('ahead', $$ SELECT count(*), count(v) AS n FROM events
    GROUP BY windowstream.tumble(ts AT TIME ZONE 'Asia/Tokyo', '1 hour') $$) \gset
SELECT window_start, count, n FROM ahead_live;
SELECT windowstream.drop_view('child') \gset
SELECT count(windowstream.drop_view(name)) FROM times \gset
SELECT windowstream.set_clock(NULL) \gset

-- Ordered rows through clock changes, a transaction each: none is late, for any kind of window.
CREATE TABLE changes (zone text, at timestamptz);
INSERT INTO changes VALUES
    ('America/New_York', '2023-11-05 06:00Z'), ('America/New_York', '2024-03-10 07:00Z'),
    ('Atlantic/Azores', '2023-10-29 01:00Z'), ('America/Havana', '2023-11-05 05:00Z'),
    ('Australia/Lord_Howe', '2024-04-06 15:00Z'), ('Pacific/Chatham', '2024-04-06 14:00Z');
CREATE PROCEDURE cross_change(zone text, at timestamptz) LANGUAGE plpgsql AS $$
DECLARE
    instant timestamptz;
BEGIN
    EXECUTE format('SET TimeZone = %L', zone);
    CREATE TABLE readings (ts timestamptz, local timestamp, k int);
    INSERT INTO test.definitions
    SELECT windowstream.create_view('v' || row_number() OVER (), query, watermark_delay => '0',
                                    allowed_lateness => lateness), query
    FROM unnest(ARRAY[format('ts AT TIME ZONE %L', zone), 'ts::timestamp', 'ts::date', 'local',
                      'ts::timestamp - interval ''4 hours''', format('local AT TIME ZONE %L', zone),
                      'local::timestamptz AT TIME ZONE ''UTC''',
                      'date_trunc(''minute'', local::timestamptz) - interval ''2 hours''',
                      'ts::timestamp AT TIME ZONE ''UTC''']) t,
         (VALUES ('tumble(%s, ''15 min'')', interval '0'), ('tumble(%s, ''1 day'')', '1 s'),
                 ('hop(%s, ''10 min'', ''1 hour'')', '1 min'),
                 ('cumulate(%s, ''30 min'', ''2 hours'')', '2 hours')) w(call, lateness),
         format('SELECT count(*) FROM readings GROUP BY windowstream.' || call, t) query;
    COMMIT;
    PERFORM windowstream.sync();
    FOR instant IN SELECT generate_series(at - interval '2 h', at + interval '3 h', '11 min') LOOP
        INSERT INTO readings VALUES (instant, instant, 1);
        COMMIT;
    END LOOP;
    PERFORM windowstream.sync();
    ASSERT NOT EXISTS (SELECT FROM test.definitions, windowstream.verify(view)), 'verify differs';
    RAISE WARNING '%: %', zone,
        (SELECT coalesce(min(relation || ' ' || difference), 'all counted') FROM differences());
    PERFORM windowstream.drop_view(view) FROM test.definitions;
    DELETE FROM test.definitions;
    DROP TABLE readings;
    SET TimeZone = 'UTC';
END $$;
\set VERBOSITY terse
SELECT format('CALL cross_change(%L, %L)', zone, at) FROM changes \gexec
\set VERBOSITY default

-- A window fires after the last instant that falls in it, and closes the lateness after that.
TRUNCATE events;
SELECT windowstream.create_view('hours', $$ SELECT count(*) FROM events
    GROUP BY windowstream.tumble(ts AT TIME ZONE 'America/New_York', '1 hour') $$,
    watermark_delay => '5 s', allowed_lateness => '1 min', idle_timeout => '1 day') \gset
SELECT windowstream.create_view('visits', $$ SELECT count(*) FROM events
    GROUP BY windowstream.session(ts AT TIME ZONE 'America/New_York', '10 min') $$,
    watermark_delay => '5 s', allowed_lateness => '1 min') \gset
SELECT windowstream.create_view('pairs', $$ SELECT count(*) FROM events
    GROUP BY windowstream.count_window(ts AT TIME ZONE 'America/New_York', 2) $$) \gset
SELECT windowstream.sync() \gset
CREATE FUNCTION states() RETURNS text RETURN (
    SELECT string_agg(format('%s %s', to_char(window_start, 'HH24'),
                             CASE WHEN is_final THEN 'closed' WHEN is_partial THEN 'open'
                                  ELSE 'fired' END), ', ' ORDER BY window_start)
    FROM hours_live WHERE window_end > (SELECT max(window_start) FROM hours_live) - interval '3 h');
CREATE PROCEDURE feed(VARIADIC instants timestamptz[]) LANGUAGE plpgsql AS $$
DECLARE
    instant timestamptz;
BEGIN
    FOREACH instant IN ARRAY instants LOOP
        INSERT INTO events VALUES (instant);
        COMMIT;
        PERFORM windowstream.sync();
        RAISE WARNING '% %', instant, states();
    END LOOP;
END $$;
CALL feed('2023-11-05 04:30Z', '2023-11-05 05:00:04Z', '2023-11-05 05:00:05Z',
          '2023-11-05 05:01:04Z', '2023-11-05 05:01:05Z', '2023-11-05 05:59:59Z',
          '2023-11-05 06:00:05Z', '2023-11-05 07:00:04Z', '2023-11-05 07:00:05Z',
          '2023-11-05 07:01:05Z');
CALL feed('2024-03-10 06:59Z', '2024-03-10 07:00:04Z', '2024-03-10 07:00:05Z',
          '2024-03-10 06:59:30Z', '2024-03-10 07:01:04Z', '2024-03-10 07:01:05Z');
SELECT window_start, window_end, count FROM visits_live ORDER BY 1;
SELECT view_name, rows_quarantined FROM windowstream.stats ORDER BY view_name::text;
SELECT sum(count) FROM pairs;
SELECT max FROM windowstream.advise('hours');

-- Idle time moves the instant, so the repeated hour ends when the clock has left it for good.
SELECT windowstream.set_clock('2024-11-03 05:30Z'),
       windowstream.set_option('hours', 'idle_timeout', '1 min') \gset
CALL feed('2024-11-03 05:30Z');
SELECT windowstream.set_clock('2024-11-03 07:00:04Z'), windowstream.sync() \gset
SELECT states();
SELECT windowstream.set_clock('2024-11-03 07:01:05Z') \gset
CALL wait_for($$ states() = '01 closed' $$);

-- advance_watermark() takes a time on the view's clock.
SELECT windowstream.advance_watermark('visits', timestamp '2024-11-03 01:41') \gset
SELECT window_end, is_final FROM visits_live ORDER BY 1 DESC LIMIT 1;

-- A column of local times: the last of the first pass is not in the future during the second.
CREATE TABLE tills (local timestamp);
SELECT windowstream.create_view('takings', $$ SELECT count(*) FROM tills
    GROUP BY windowstream.tumble(local, '10 min') $$, watermark_delay => '0', max_future => '1 s',
    idle_timeout => '1 s', time_zone => 'America/New_York') \gset
SELECT windowstream.set_clock('2024-11-03 06:00:01Z'), windowstream.sync() \gset
INSERT INTO tills VALUES ('2024-11-03 01:59:59');
SELECT windowstream.sync(), windowstream.set_clock('2024-11-03 06:30Z'), windowstream.sync() \gset
INSERT INTO tills VALUES ('2024-11-03 01:29');
SELECT windowstream.sync() \gset
SELECT window_start, count, is_partial FROM takings_live ORDER BY 1;
SELECT windowstream.set_clock('2024-11-03 08:00Z') \gset
CALL wait_for($$ (SELECT count(*) = 2 FROM takings) $$);
SELECT windowstream.set_clock(NULL) \gset

-- A column that holds UTC loses no row where the view's zone skips an hour.
CREATE TABLE logs (utc timestamp);
SET TimeZone = 'Europe/Berlin';
CALL create_view('lines', $$ SELECT count(*) FROM logs GROUP BY windowstream.tumble(utc, '10 min') $$);
SELECT windowstream.sync() \gset
INSERT INTO logs VALUES ('2024-03-31 02:05');
INSERT INTO logs VALUES ('2024-03-31 02:15');
SELECT * FROM differences();

CALL test.leave();
