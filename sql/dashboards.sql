-- What a dashboard needs: a role that can read, and the windows that have no row.
CALL test.enter('dashboards');
CREATE ROLE regress_ws_analyst;

CREATE TABLE events (ts timestamptz, local timestamp);
INSERT INTO events SELECT t(s), t(s) FROM unnest('{1, 2, 31, 45}'::int[]) s;
CREATE FUNCTION watch(name text, window_call text) RETURNS regclass
RETURN windowstream.create_view(name, 'SELECT count(*) FROM events GROUP BY windowstream.' || window_call);
SELECT watch('tens', $$tumble(ts, '10 s')$$), watch('hops', $$hop(ts, '10 s', '25 s', '1 s')$$),
       watch('running', $$cumulate(ts, '10 s', '30 s')$$), watch('visits', $$session(ts, '10 s')$$),
       watch('days', $$tumble(ts, '1 day', time_zone => 'Europe/Berlin')$$),
       watch('wall', $$tumble(local, '1 day')$$);
SELECT windowstream.sync() \gset

SET ROLE regress_ws_analyst;
SELECT test.outcome('TABLE dashboards.tens_live') AS before_grant;
RESET ROLE;
SELECT windowstream.grant_read('tens', 'regress_ws_analyst') \gset
SET ROLE regress_ws_analyst;
SELECT span(window_start, window_end), coalesce(count, 0) AS count
FROM windowstream.windows('tens', t(0), t(50)) LEFT JOIN tens_live USING (window_start, window_end)
ORDER BY 1;
SELECT statement, outcome(statement) FROM unnest(ARRAY[
    'TABLE tens', 'SELECT windowstream.closed_until(''tens'')', 'TABLE tens_quarantine', 'TABLE events',
    'DELETE FROM tens', 'SELECT windowstream.windows(''hops'', t(0), t(1))',
    'SELECT windowstream.grant_read(''tens'', ''regress_ws_analyst'')',
    'SELECT windowstream.set_option(''tens'', ''retention'', ''0'')']) statement;
RESET ROLE;

-- Every window that overlaps the span: those of any time in it.
SELECT diff($$ SELECT tstzrange(window_start, window_end) FROM windowstream.windows('hops', t(15), t(61)) $$,
            $$ SELECT DISTINCT windowstream.hop(t(s), '10 s', '25 s', '1 s') FROM generate_series(15, 60) s $$);
SELECT diff($$ SELECT tstzrange(window_start, window_end) FROM windowstream.windows('running', t(15), t(61)) $$,
            $$ SELECT DISTINCT windowstream.cumulate(t(s), '10 s', '30 s') FROM generate_series(15, 60) s $$);
SELECT * FROM windowstream.windows('days', '2024-10-26 12:00', '2024-10-28 12:00');
SELECT count(*) AS in_empty_span FROM windowstream.windows('tens', t(5), t(5));

-- The windows of a timestamp join with its view in any session.
SET TimeZone = 'Asia/Tokyo';
SELECT wall_live.window_start, count
FROM windowstream.windows('wall', '2024-01-01', '2024-01-02') JOIN wall_live USING (window_start, window_end);
SET TimeZone = 'UTC';

SELECT outcome($$ SELECT windowstream.windows('visits', t(0), t(1)) $$) AS sessions,
       outcome($$ SELECT windowstream.windows('tens', t(0), 'infinity') $$) AS endless;

-- A hop's newest window is nearly empty. The one that ends next, or the last to fire, tells the last minute.
CREATE TABLE seconds AS SELECT t(s) AS ts FROM generate_series(0, 126) s;
SELECT windowstream.create_view('last_minute', $$
    SELECT count(*) FROM seconds GROUP BY hop(ts, '10 s', '1 minute') $$) \gset
SELECT windowstream.sync('last_minute') \gset
SELECT (SELECT count FROM last_minute_live ORDER BY window_end DESC LIMIT 1) AS newest,
       (SELECT count FROM last_minute_live
        WHERE window_end > now AND window_end <= now + interval '10 s') AS ends_next,
       (SELECT count FROM last_minute ORDER BY window_end DESC LIMIT 1) AS last_fired
FROM t(126) now;

CALL test.leave();
DROP ROLE regress_ws_analyst;
