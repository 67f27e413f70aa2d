-- The script behind "make demo". Statements between the ECHO settings are shown as they run.
\echo
\echo '== 1. An ordinary table, and four views over it'
\echo
\set ECHO all
CREATE TABLE orders (id serial PRIMARY KEY, ordered_at timestamptz, shop text, customer text,
                     amount numeric(8, 2), status text DEFAULT 'paid');
SELECT windowstream.create_view('sales', $$
    SELECT shop, count(*) AS orders, sum(amount) AS revenue
    FROM orders GROUP BY shop, windowstream.tumble(ordered_at, '1 minute')
$$, watermark_delay => '10 seconds', allowed_lateness => '1 minute') \gset
SELECT windowstream.create_view('trend', $$
    SELECT count(DISTINCT customer) AS customers,
           percentile_disc(0.5) WITHIN GROUP (ORDER BY amount) AS median
    FROM orders GROUP BY windowstream.hop(ordered_at, '1 minute', '3 minutes')
$$, watermark_delay => '10 seconds') \gset
SELECT windowstream.create_view('visits', $$
    SELECT customer, count(*) AS orders, sum(amount) AS spent
    FROM orders GROUP BY customer, windowstream.session(ordered_at, '30 seconds')
$$, watermark_delay => '10 seconds') \gset
CREATE INDEX ON orders (shop, ordered_at);
SELECT windowstream.create_view('paid', $$
    SELECT shop, count(*) AS orders, sum(amount) AS revenue
    FROM orders WHERE status = 'paid' GROUP BY shop, windowstream.tumble(ordered_at, '1 minute')
$$, watermark_delay => '10 seconds', correct_within => '30 days') \gset
\set ECHO none

-- One order for every two seconds, each in its own transaction and up to 8 seconds behind.
CREATE PROCEDURE stream(since timestamptz, until timestamptz) LANGUAGE plpgsql AS $$
DECLARE
    sent timestamptz;
BEGIN
    FOR sent IN SELECT generate_series(since, until, '2 seconds') LOOP
        INSERT INTO orders (ordered_at, shop, customer, amount)
        VALUES (sent - floor(random() * 9) * interval '1 second',
                ('{north,south}'::text[])[1 + floor(random() * 2)],
                ('{ana,bo,cy,dee,eli,fay,gus,hal}'::text[])[1 + floor(random() * 8)],
                5 + random() * 45);
        COMMIT;
    END LOOP;
    PERFORM windowstream.sync();
END $$;
SELECT setseed(0.5), windowstream.sync() \gset

\echo
\echo '== 2. Orders stream in, up to 8 seconds out of order. No window has ended yet,'
\echo '==    but sales_live shows the open ones.'
\echo
CALL stream('2024-06-01 12:00:08', '2024-06-01 12:00:50');
\set ECHO all
SELECT id, ordered_at, shop, customer, amount FROM orders ORDER BY id LIMIT 5;
SELECT count(*) AS fired FROM sales;
SELECT window_start, shop, orders, revenue, is_partial FROM sales_live ORDER BY 1, 2;
\set ECHO none

\echo '== 3. Orders up to 12:02:30 take the watermark past two minutes, and those fire.'
\echo
CALL stream('2024-06-01 12:00:52', '2024-06-01 12:02:30');
\set ECHO all
SELECT window_start, shop, orders, revenue FROM sales ORDER BY 1, 2;
\set ECHO none

\echo '== 4. An order for 12:01 comes within the allowed lateness, and revises its row.'
\echo
\set ECHO all
INSERT INTO orders VALUES (DEFAULT, '2024-06-01 12:01:30', 'north', 'ivy', 1000);
SELECT windowstream.sync() \gset
SELECT window_start, shop, orders, revenue FROM sales ORDER BY 1, 2;
\set ECHO none

\echo '== 5. An order for 12:00 comes after that window closed. It is kept in quarantine.'
\echo
\set ECHO all
INSERT INTO orders VALUES (DEFAULT, '2024-06-01 12:00:15', 'south', 'jo', 20);
SELECT windowstream.sync() \gset
SELECT reason, watermark, source_row FROM sales_quarantine;
\set ECHO none

\echo '== 6. The view with correct_within has counted that order. A refund corrects it again.'
\echo
\set ECHO all
SELECT window_start, shop, orders, revenue FROM paid ORDER BY 1, 2;
UPDATE orders SET status = 'refunded' WHERE customer IN ('ivy', 'jo');
SELECT windowstream.sync() \gset
SELECT window_start, shop, orders, revenue FROM paid ORDER BY 1, 2;
\set ECHO none

\echo '== 7. The sliding windows and the sessions were kept up all along.'
\echo
\set ECHO all
SELECT window_start, window_end, customers, median, is_partial FROM trend_live ORDER BY 1;
SELECT customer, window_start, window_end, orders, spent FROM visits ORDER BY 2, 1 LIMIT 5;
SELECT view_name, state, watermark, rows_read, rows_quarantined FROM windowstream.stats;
\set ECHO none

DO $$
BEGIN
    ASSERT (SELECT sum(orders) FROM sales_live) + (SELECT count(*) FROM sales_quarantine)
           = (SELECT count(*) FROM orders);
    ASSERT (SELECT sum(revenue) FROM paid_live) = (SELECT sum(amount) FROM orders WHERE status = 'paid');
END $$;
\echo 'Every order is counted once in sales or is in its quarantine.'
\echo 'For a server with the extension, to try your own queries on: test/server start && test/server psql'
