-- The option time_zone.
CALL test.enter('time_zone_option');
SELECT windowstream.set_clock('2024-06-01 12:00Z') \gset

-- A timestamp that holds UTC, in a view made from New York. The notice and diagnose name the zone.
CREATE TABLE orders (created_at timestamp, at timestamptz);
INSERT INTO orders SELECT timestamp '2024-06-01 12:00' - i * interval '1 min' FROM generate_series(1, 600) i;
SET TimeZone = 'America/New_York';
SET client_min_messages = notice;
SELECT windowstream.create_view('sales', $$ SELECT count(*) FROM orders
    GROUP BY windowstream.tumble(created_at, '1 min') $$) \gset
SET client_min_messages = warning;
SET TimeZone = 'UTC';
SELECT windowstream.sync() \gset
SELECT sum(count) FROM sales_live;
SELECT finding, remedy FROM windowstream.diagnose('sales') WHERE topic = 'future' \gx

-- The remedy works.
SELECT windowstream.set_option('sales', 'time_zone', 'utc') \gset
SELECT windowstream.set_clock('2024-06-01 12:02Z') \gset
INSERT INTO orders VALUES ('2024-06-01 12:02');
SELECT windowstream.sync() \gset
SELECT windowstream.reconcile('sales');
SELECT sum(count), (SELECT count(*) FROM sales_quarantine WHERE reconciled_at IS NULL) AS left_out
FROM sales_live;

-- It stands for the session's zone in constants and stable functions, and leaves the session's alone.
SELECT windowstream.create_view('days', $$ SELECT at::date AS day, count(*) FROM orders
    WHERE at >= '2024-06-01' GROUP BY 1, windowstream.tumble(at, '1 year') $$,
    time_zone => 'asia/tokyo') \gset
INSERT INTO orders VALUES (NULL, '2024-05-31 14:59Z'), (NULL, '2024-05-31 15:00Z');
SELECT windowstream.sync() \gset
SELECT window_start, day, count FROM days_live;

-- It is the last argument, and NULL means the session's.
\set query 'SELECT count(*) FROM orders GROUP BY windowstream.tumble(created_at, ''1 day'')'
\set options '''5 s'', ''1 min'', ''1 h'', true, NULL, ''table'', NULL, NULL, NULL, NULL, 0.99, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL'
SELECT windowstream.create_view('without_it', :'query', :options),
       windowstream.create_view('with_it', :'query', :options, 'Europe/Paris'),
       windowstream.create_view('with_null', :'query', time_zone => NULL) \gset
SELECT view_name, time_zone FROM windowstream.views ORDER BY view_name::text;
SHOW TimeZone;

SELECT windowstream.create_view('bad', :'query', time_zone => 'Mars/Olympus');
SELECT windowstream.create_view('bad', :'query', time_zone => '');
SELECT windowstream.create_view('bad', :'query', time_zone => '+09');
SELECT windowstream.set_option('sales', 'time_zone', 'Mars/Olympus');
SELECT windowstream.set_option('sales', 'time_zone', NULL);
SELECT windowstream.set_option('days', 'time_zone', 'UTC');

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
