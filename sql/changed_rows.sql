-- The creation notice and diagnose() say that only inserts count, and their remedy works.
CALL test.enter('changed_rows');
CREATE TABLE orders (ts timestamptz, status text, amount int);
SET client_min_messages = notice;
SELECT windowstream.create_view('sales', $$ SELECT sum(amount) FROM orders WHERE status = 'paid'
    GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.create_view('batches', $$ SELECT sum(amount) FROM orders
    GROUP BY windowstream.count_window(ts, 10) $$) \gset
SELECT windowstream.create_view('hourly', $$ SELECT sum(sum) FROM sales
    GROUP BY windowstream.tumble(window_time, '1 hour') $$) \gset
SET client_min_messages = warning;
CREATE VIEW findings AS
SELECT view_name, severity, finding, remedy FROM windowstream.views, windowstream.diagnose(view_name)
WHERE topic = 'changed_rows' ORDER BY view_name::text;

SELECT windowstream.sync() \gset
INSERT INTO orders VALUES (t(1), 'pending', 1), (t(2), 'pending', 2), (t(3), 'paid', 4);
SELECT windowstream.sync() \gset
SELECT count(*) FROM findings;
UPDATE orders SET status = 'paid' WHERE status = 'pending';
DELETE FROM orders WHERE amount = 4;
SELECT windowstream.sync(), windowstream.advance_watermark('sales', t(600)) \gset
\pset format unaligned
TABLE findings \gx
\pset format aligned
SELECT in_view, in_source FROM windowstream.verify('sales');
SELECT windowstream.reconcile('sales', force => true);
SELECT sum FROM sales;

CALL test.leave();
