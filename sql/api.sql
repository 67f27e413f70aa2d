-- What create_view makes, and the functions that manage a view.
CALL test.enter('api');

CREATE TABLE orders (ts timestamptz NOT NULL, shop int NOT NULL, coupon text, amount numeric(8, 2));
CREATE VIEW columns AS
SELECT attrelid::regclass AS relation, attnum, attname, format_type(atttypid, atttypmod) AS type,
       col_description(attrelid, attnum) IS NOT NULL AS commented
FROM pg_attribute WHERE attnum > 0;

SELECT windowstream.create_view('sales', $$
    SELECT shop, count(*) AS n, sum(amount) AS revenue FROM orders
    GROUP BY shop, windowstream.tumble(ts, '1 minute') $$);
SELECT relation, attname, type, commented FROM columns
WHERE relation IN ('sales'::regclass, 'sales_live'::regclass, 'sales_quarantine'::regclass)
ORDER BY relation::text, attnum;

-- The unique index is the primary key only where no key can be NULL.
SELECT windowstream.create_view('by_coupon', $$
    SELECT coupon, count(*) FROM orders GROUP BY coupon, windowstream.tumble(ts, '1 minute') $$);
SELECT relname, indisunique, indisprimary, relreplident
FROM pg_index JOIN pg_class c ON c.oid = indrelid
WHERE relnamespace = 'api'::regnamespace ORDER BY 1;

SELECT count(*) AS views, count(*) FILTER (WHERE v::text LIKE '%tumble%') AS with_query
FROM windowstream.views v;

-- By default the delay is 5 seconds and the lateness a minute.
SELECT windowstream.sync() \gset
INSERT INTO orders VALUES (t(10), 1, NULL, 5), (t(70), 1, NULL, 7), (t(70), 2, NULL, 9);
SELECT windowstream.sync('sales') \gset
CREATE VIEW status AS
SELECT state, s(watermark) AS watermark, s(windowstream.closed_until(view_name)) AS closed_until,
       rows_read, rows_quarantined, open_windows, last_error
FROM windowstream.stats WHERE view_name::text = 'sales';
TABLE status;
SELECT state_bytes > 0 AS has_state FROM windowstream.stats WHERE view_name = 'sales'::regclass;

-- flush writes the open windows and leaves the watermark; firing replaces those rows.
CREATE VIEW written AS
SELECT span(window_start, window_end), shop, n, revenue, is_partial FROM sales ORDER BY 1, 2;
SELECT windowstream.flush('sales') \gset
TABLE written;
INSERT INTO orders VALUES (t(70), 1, NULL, 1);
SELECT windowstream.sync('sales') \gset
SELECT span(window_start, window_end), shop, n, is_partial FROM sales_live ORDER BY 1, 2;
SELECT watermark FROM status;

-- advance_watermark is not rolled back, and does not move the watermark back.
BEGIN;
SELECT windowstream.advance_watermark('sales', t(120)) \gset
ROLLBACK;
TABLE written;
SELECT outcome($$ SELECT windowstream.advance_watermark('sales', t(0)) $$) NOT LIKE 'internal%' AS ok;
SELECT watermark FROM status;

-- Rows wait while a view is paused, other views go on, and sync says why it cannot wait.
SELECT windowstream.pause('sales') \gset
SELECT windowstream.pause('sales') \gset
INSERT INTO orders VALUES (t(130), 3, 'x', 1);
SELECT windowstream.sync('by_coupon') \gset
SELECT count FROM by_coupon_live WHERE coupon = 'x';
SELECT state, rows_read, (SELECT count(*) FROM sales_live WHERE shop = 3) AS seen FROM status;
SELECT call, error_text('SELECT windowstream.' || call) LIKE '%paused%' AS says_paused
FROM (VALUES ('sync(''sales'')'), ('sync()'), ('flush(''sales'')'),
             ('advance_watermark(''sales'', t(500))')) v(call);
SELECT windowstream.resume('sales') \gset
SELECT windowstream.resume('sales') \gset
SELECT windowstream.sync('sales') \gset
SELECT state, watermark, rows_read, (SELECT count(*) FROM sales_live WHERE shop = 3) AS seen FROM status;

-- sync raises at once where waiting cannot help; the statement timeout would show a wait.
SET statement_timeout = '30 s';
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT error_text($$ SELECT windowstream.sync('sales') $$) ~* 'isolation|read committed' AS says_why;
ROLLBACK;
BEGIN;
SELECT windowstream.create_view('uncommitted', $$
    SELECT count(*) FROM orders GROUP BY windowstream.tumble(ts, '1 minute') $$);
SELECT error_text($$ SELECT windowstream.sync('uncommitted') $$) ~* 'commit' AS says_why;
ROLLBACK;
RESET statement_timeout;
SELECT to_regclass('uncommitted') AS rolled_back, count(*) AS views FROM windowstream.stats;

BEGIN READ ONLY;
SELECT sum(n) FROM sales_live;
COMMIT;

-- Users' indexes and triggers on the result take part. One that raises fails the view, which
-- loses nothing, blocks no insert, and goes on after resume.
CREATE INDEX ON sales (revenue);
CREATE TABLE alerts (shop int CONSTRAINT not_yet CHECK (shop <> 3));
CREATE FUNCTION alert() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO api.alerts VALUES (NEW.shop);
    RETURN NULL;
END $$;
CREATE TRIGGER alert AFTER INSERT OR UPDATE ON sales FOR EACH ROW EXECUTE FUNCTION alert();
INSERT INTO orders VALUES (t(200), 4, NULL, 2);
CALL wait_for($$ state = 'failed' FROM status $$);
SELECT last_error LIKE '%not_yet%' AS has_cause FROM status;
SELECT error_text($$ SELECT windowstream.sync('sales') $$) LIKE '%not_yet%' AS has_cause;
INSERT INTO orders VALUES (t(201), 4, NULL, 2);
SELECT windowstream.sync('by_coupon') \gset
ALTER TABLE alerts DROP CONSTRAINT not_yet;
SELECT windowstream.resume('sales') \gset
SELECT windowstream.sync('sales') \gset
TABLE alerts;
SET enable_seqscan = off;
SELECT shop FROM sales WHERE revenue = 1;
RESET enable_seqscan;

-- 'infinity' ends the stream.
SELECT windowstream.advance_watermark('sales', 'infinity') \gset
INSERT INTO orders VALUES (t(1000), 1, NULL, 1);
SELECT windowstream.sync('sales') \gset
TABLE written;
TABLE status;
SELECT bool_and(is_final) AS all_final, (SELECT reason FROM sales_quarantine) FROM sales_live;
DROP VIEW written;

-- Prints the calls that are not refused.
SELECT call, outcome('SELECT windowstream.' || call)
FROM (VALUES ('sync(''orders'')'), ('sync(''sales_live'')'), ('flush(''orders'')'),
             ('pause(''orders'')'), ('resume(0)'), ('closed_until(''orders'')'),
             ('drop_view(''orders'')'), ('advance_watermark(''orders'', t(0))')) v(call)
WHERE NOT is_refused('SELECT windowstream.' || call);

-- Prints the calls that trip over a NULL.
SELECT call, outcome('SELECT windowstream.' || call)
FROM (VALUES ('flush(NULL)'), ('pause(NULL)'), ('resume(NULL)'), ('closed_until(NULL)'),
             ('drop_view(NULL)'), ('drop_view(''sales'', NULL)'), ('sync(NULL, NULL)'),
             ('advance_watermark(''sales'', NULL)')) v(call)
WHERE outcome('SELECT windowstream.' || call) LIKE 'internal%';

-- A revision is not lost when a user changes the row that the worker is about to.
CREATE TABLE readings (ts timestamptz, v int);
INSERT INTO readings VALUES (t(0), 1), (t(10), 0);
CALL create_view('acked', $$ SELECT sum(v) FROM readings GROUP BY windowstream.tumble(ts, '10 s') $$,
                 lateness => '1 hour');
SELECT windowstream.sync('acked') \gset
ALTER TABLE acked ADD ack boolean;
CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
CREATE TRIGGER gate BEFORE UPDATE ON acked EXECUTE FUNCTION gate();
SELECT pg_advisory_lock(1) \gset
INSERT INTO readings VALUES (t(1), 1000);
CALL wait_for($$ EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted) $$);
UPDATE acked SET ack = true;
SELECT pg_advisory_unlock(1) \gset
SELECT windowstream.sync('acked') \gset
SELECT sum, ack FROM acked;

CALL test.leave();
