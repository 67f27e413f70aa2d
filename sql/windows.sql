-- Views of every window kind, against plain GROUP BY.
CALL test.enter('windows');

CREATE TABLE events (ts timestamptz, local timestamp, day date, ms bigint, k int, v int);
CREATE PROCEDURE send(first int, last int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT ts, ts, ts, extract(epoch FROM ts) * 1000, pick(i, 1, 4), pick(i, 2, 100)
    FROM generate_series(first, last) i,
         LATERAL (SELECT timestamptz '1999-10-01' + i * interval '5 hours'
                         - pick(i, 3, 600) * interval '1 minute') t(ts)
$$;
CREATE PROCEDURE watch(name text, call text) LANGUAGE plpgsql AS $$
BEGIN
    CALL create_view(name, 'SELECT k, count(*), sum(v), min(v) FROM events '
                           'GROUP BY k, windowstream.' || call, delay => '10 hours');
END $$;

CALL watch('daily', $$tumble(ts, '1 day')$$);
CALL watch('shifted', $$tumble(ts, '1 day', start_offset => '-3 hours')$$);
CALL watch('weekly', $$tumble(ts, '1 week', time_zone => 'Europe/Berlin')$$);
CALL watch('monthly', $$tumble(ts, '1 month', time_zone => 'Asia/Kolkata')$$);
CALL watch('yearly', $$tumble(ts, '1 year')$$);
CALL watch('tiny', $$tumble(ts, '1 microsecond')$$);
CALL watch('of_timestamp', $$tumble(local, '1 day')$$);
CALL watch('of_date', $$tumble(day, '1 week')$$);
CALL watch('of_expression', $$tumble(ts - interval '90 minutes', '1 day')$$);
CALL watch('sliding', $$hop(ts, '1 day', '4 days')$$);
CALL watch('uneven', $$hop(ts, '7 hours', '23 hours', '1 hour')$$);
CALL watch('many_slices', $$hop(ts, '12 hours', '40 days')$$);
CALL watch('one_slice', $$hop(ts, '1 day', '1 day')$$);
CALL watch('quarters', $$hop(ts, '1 month', '3 months')$$);
CALL watch('sliding_timestamp', $$hop(local, '1 week', '2 weeks')$$);
CALL watch('week_so_far', $$cumulate(ts, '1 day', '1 week')$$);
CALL watch('year_so_far', $$cumulate(ts, '1 month', '1 year', time_zone => 'America/Denver')$$);
CALL watch('visits', $$session(ts, '20 hours')$$);
CALL watch('varying_visits', $$session(ts, (1 + v) * interval '20 minutes')$$);
CALL watch('split_visits', $$session(ts, '2 days', split_every => '1 week')$$);
CALL watch('named', $$hop(size => '2 days', ts => ts, slide => '1 day')$$);
SELECT windowstream.sync() \gset

CALL send(1, 1);
CALL send(2, 300);
SELECT * FROM differences();
CALL send(301, 310);
CALL send(311, 800);

-- Years with no rows make no windows.
CALL send(30000, 30020);
SELECT * FROM differences(finish => true);

-- A date's windows are timestamps, so the session's zone cannot move them.
SELECT pg_typeof(window_start), pg_typeof(window_time), window_end - window_time AS less
FROM of_date LIMIT 1;

-- Epoch milliseconds, no keys, and the range in the select list.
TRUNCATE events;
SELECT windowstream.create_view('ranges', $$
    SELECT lower(windowstream.tumble(windowstream.from_epoch_ms(ms), '10 s')) AS low,
           upper(windowstream.tumble(windowstream.from_epoch_ms(ms), '10 s')) AS high,
           windowstream.tumble(windowstream.from_epoch_ms(ms), '10 s') AS whole, count(*)
    FROM events GROUP BY windowstream.tumble(windowstream.from_epoch_ms(ms), '10 s') $$);
INSERT INTO events (ms) VALUES (-1), (0), (9999);
SELECT windowstream.advance_watermark('ranges', 'infinity') \gset
SELECT whole, count, (low, high) = (window_start, window_end) AS same FROM ranges ORDER BY 1;

CALL test.leave();
