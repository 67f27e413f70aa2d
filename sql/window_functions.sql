-- The window functions as plain SQL.
CALL test.enter('window_functions');

-- Half open, to the microsecond, and rounded down on both sides of 1970 and 2000.
SELECT ts, windowstream.tumble(ts, '1 minute')
FROM unnest('{2024-01-01 00:00:59.999999, 2024-01-01 00:01, 1999-12-31 23:59:59.5,
              1969-12-31 23:59:59.999999, 1970-01-01, 0044-03-15 12:00:30 BC}'::timestamptz[]) ts;

-- Lengths that do not divide a day count from 1970; weeks from a Monday; months by the calendar.
SELECT size, windowstream.tumble(timestamptz '2024-02-29 13:14:15.678901', size)
FROM unnest('{1 microsecond, 7 seconds, 5 hours, 1 day, 24 hours, 3 days, 1 week, 14 days,
              168 hours, 1 month, 3 months, 5 months, 1 year, 10 years}'::interval[]) size;
SELECT size, windowstream.tumble(timestamptz '1969-12-28 23:00', size)
FROM unnest('{1 day, 1 week, 1 month, 5 months, 1 year}'::interval[]) size;

-- The same boundaries as date_bin, wherever that applies.
SELECT ts, size, start_offset
FROM generate_series(1, 300) i,
     LATERAL (SELECT timestamptz '1960-01-01' + pick(i, 1, 2000000000) * interval '1.000001 s') t(ts),
     unnest('{333 ms, 1 second, 11 minutes, 1 hour, 2 days}'::interval[]) size,
     unnest('{0, 100 ms, -100 ms}'::interval[]) start_offset,
     date_bin(size, ts, timestamptz 'epoch' + start_offset) low
WHERE windowstream.tumble(ts, size, start_offset) <> tstzrange(low, low + size);

-- Offsets and zones.
SELECT size, start_offset, time_zone, windowstream.tumble(t(0), size, start_offset, time_zone)
FROM (VALUES (interval '1 hour', interval '15 minutes', 'UTC'),
             ('1 hour', '-15 minutes', 'UTC'),
             ('1 hour', '75 minutes', 'UTC'),
             ('1 week', '-1 day', 'UTC'),
             ('1 month', '14 days', 'UTC'),
             ('1 year', '3 months', 'UTC'),
             ('1 hour', '0', 'Asia/Kathmandu'),
             ('1 day', '0', 'asia/tokyo'),
             ('1 day', '6 hours', 'America/New_York'),
             ('1 month', '0', 'America/New_York')) v(size, start_offset, time_zone);

-- The session's zone plays no part.
SET TimeZone = 'Asia/Tokyo';
SELECT lower(windowstream.tumble(t(0), '1 day')) = t(0) AS utc_day;
SET TimeZone = 'UTC';

SELECT span(lower(w), upper(w)) FROM windowstream.hop(t(25), '10 s', '30 s') w ORDER BY 1;
SELECT span(lower(w), upper(w)) FROM windowstream.hop(t(24), '10 s', '25 s') w ORDER BY 1;
SELECT span(lower(w), upper(w)) FROM windowstream.hop(t(25), '10 s', '25 s') w ORDER BY 1;
SELECT span(lower(w), upper(w)) FROM windowstream.hop(t(25), '10 s', '10 s', '3 s') w ORDER BY 1;
SELECT w FROM windowstream.hop(t(0), '1 month', '3 months') w ORDER BY 1;
SELECT span(lower(w), upper(w)) FROM windowstream.cumulate(t(50), '10 s', '40 s') w ORDER BY 1;
SELECT w FROM windowstream.cumulate(timestamptz '2024-08-01', '3 months', '1 year') w ORDER BY 1;

-- The window takes the type of the time; a date counts as a timestamp.
SELECT w, pg_typeof(w) FROM windowstream.tumble(timestamp '2024-01-01 10:30', '1 hour') w;
SELECT w, pg_typeof(w) FROM windowstream.tumble(date '2024-01-10', '1 week') w;
SELECT w, pg_typeof(w) FROM windowstream.hop(date '2024-01-10', '1 day', '2 days') w ORDER BY 1;
SELECT w, pg_typeof(w) FROM windowstream.cumulate(timestamp '2024-01-01 13:00', '12 h', '1 day') w;

SELECT windowstream.tumble(NULL::timestamptz, '1 hour') IS NULL AS no_window,
       (SELECT count(*) FROM windowstream.hop(NULL::timestamptz, '1 hour', '2 hours')) AS hops;

SELECT ms, windowstream.from_epoch_ms(ms)
FROM unnest('{0, -1, 1704067200123, 253402300799999, NULL}'::bigint[]) ms;

-- Prints the calls that are not refused.
SELECT call, outcome('SELECT windowstream.' || call)
FROM (VALUES ($$tumble(t(0), '0')$$),
             ($$tumble(t(0), '-1 minute')$$),
             ($$tumble(t(0), '1 month 1 day')$$),
             ($$tumble(t(0), '1 day', time_zone => 'Mars/Olympus')$$),
             ($$tumble(t(0), '1 day', time_zone => '+09:00')$$),
             ($$tumble(t(0), '1 day', time_zone => '9')$$),
             ($$tumble(t(0), '1 day', time_zone => '')$$),
             ($$tumble(timestamp '2024-01-01', '1 day', time_zone => 'Asia/Tokyo')$$),
             ($$tumble(timestamptz '294276-12-31 23:59', '1 year')$$),
             ($$tumble(t(0), '178000000 years')$$),
             ($$hop(t(0), '2 minutes', '1 minute')$$),
             ($$hop(t(0), '0', '1 minute')$$),
             ($$cumulate(t(0), '7 seconds', '1 minute')$$),
             ($$cumulate(t(0), '2 minutes', '1 minute')$$),
             ($$session(t(0), '1 minute')$$),
             ($$from_epoch_ms(9223372036854775807)$$),
             ($$from_epoch_ms(-9223372036854775807)$$)) v(call)
WHERE NOT is_refused('SELECT windowstream.' || call);

CALL test.leave();
