-- Updates, deletes and truncates of a captured table are not followed, but stats counts them.
CALL test.enter('counted_changes');

CREATE VIEW counts AS
SELECT view_name, rows_read, updates, deletes, truncates FROM windowstream.stats ORDER BY view_name::text;
CREATE TABLE orders (id int PRIMARY KEY, ts timestamptz, status text);
CALL create_view('paid', $$
    SELECT count(*) FROM orders WHERE status = 'paid' GROUP BY windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.sync() \gset
INSERT INTO orders SELECT i, t(0), 'pending' FROM generate_series(1, 1000) i;
SELECT windowstream.sync() \gset
SELECT last_commit_at AS inserted_at FROM windowstream.stats \gset
UPDATE orders SET status = 'paid';
SELECT windowstream.sync() \gset
TABLE counts;

-- A stream is idle until a row is inserted.
SELECT last_commit_at = :'inserted_at' AS still_idle FROM windowstream.stats;

-- Only what is committed counts: 10 more updates, 3 deletes and 1,501 rows.
BEGIN;
DELETE FROM orders;
ROLLBACK;
BEGIN;
UPDATE orders SET status = 'sent' WHERE id <= 10;
SAVEPOINT a;
UPDATE orders SET status = 'lost';
INSERT INTO orders SELECT i, t(0), 'pending' FROM generate_series(2001, 5000) i;
TRUNCATE orders;
ROLLBACK TO a;
INSERT INTO orders SELECT i, t(0), 'pending' FROM generate_series(2001, 3501) i;
DELETE FROM orders WHERE id <= 3;
UPDATE orders SET status = 'none' WHERE false;
COMMIT;
SELECT windowstream.sync() \gset
TABLE counts;

-- An upsert and a MERGE: 3 more rows, 8 updates and a delete.
INSERT INTO orders SELECT i, t(0), 'new' FROM generate_series(2, 10) i
ON CONFLICT (id) DO UPDATE SET status = 'again';
INSERT INTO orders VALUES (5, t(0), 'new') ON CONFLICT DO NOTHING;
MERGE INTO orders USING (VALUES (1), (2), (3)) s(id) ON orders.id = s.id
WHEN MATCHED AND s.id = 2 THEN DELETE
WHEN MATCHED THEN UPDATE SET status = 'merged'
WHEN NOT MATCHED THEN INSERT VALUES (s.id, t(0), 'new');
SELECT windowstream.sync() \gset
TABLE counts;

-- replace_view takes over what waits in the queue: 2 more updates.
SELECT windowstream.pause('paid') \gset
UPDATE orders SET status = 'held' WHERE id IN (11, 12);
SELECT windowstream.replace_view('paid', $$
    SELECT count(*) FROM orders WHERE status = 'sent' GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.resume('paid') \gset
SELECT windowstream.sync() \gset
TABLE counts;

-- A new view counts what comes after it, even within one transaction.
BEGIN;
DELETE FROM orders WHERE id BETWEEN 101 AND 200;
SELECT windowstream.create_view('later', $$
    SELECT count(*) FROM orders GROUP BY windowstream.tumble(ts, '1 min') $$, backfill => false) \gset
DELETE FROM orders WHERE id = 201;
TRUNCATE orders;
COMMIT;
SELECT windowstream.sync() \gset
TABLE counts;
SELECT windowstream.drop_view('paid'), windowstream.drop_view('later') \gset
SELECT count(*) AS triggers FROM pg_trigger WHERE tgrelid = 'orders'::regclass;

-- Partitions, also later ones. A row that moves is a delete and an insert.
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, v int, order_id int REFERENCES orders ON DELETE CASCADE)
PARTITION BY RANGE (id);
CREATE TABLE notes (event_id int REFERENCES events ON UPDATE CASCADE);
CREATE TABLE low PARTITION OF events FOR VALUES FROM (0) TO (100);
SELECT windowstream.create_view('total', $$
    SELECT sum(v) FROM events GROUP BY windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.sync() \gset
CREATE TABLE high (order_id int, v int, ts timestamptz, id int NOT NULL);
ALTER TABLE events ATTACH PARTITION high FOR VALUES FROM (100) TO (200);
INSERT INTO orders VALUES (1);
INSERT INTO events SELECT i, t(0), 1, CASE WHEN i > 104 THEN 1 END FROM generate_series(91, 110) i;
INSERT INTO notes VALUES (91);
UPDATE events SET v = 2;
UPDATE high SET v = 3;
UPDATE events SET id = 191 WHERE id = 91;
DELETE FROM orders;
SELECT windowstream.sync() \gset
TABLE counts;

-- Each TRUNCATE counts once.
DROP TABLE notes;
BEGIN;
TRUNCATE events;
TRUNCATE low;
TRUNCATE low, high;
SAVEPOINT a;
TRUNCATE high;
ROLLBACK TO a;
TRUNCATE high;
TRUNCATE orders CASCADE;
COMMIT;
SELECT windowstream.sync() \gset
SELECT truncates FROM counts;

-- A detached partition is on its own.
INSERT INTO high (id, ts) VALUES (100, t(0));
ALTER TABLE events DETACH PARTITION high;
UPDATE high SET v = 1;
TRUNCATE high;
SELECT windowstream.sync() \gset
TABLE counts;

-- Nobody else adds to the counts, and only those who see the view in stats see its backlog.
CREATE ROLE regress_outsider;
GRANT USAGE, CREATE ON SCHEMA counted_changes TO regress_outsider;
GRANT ALL ON events, low TO regress_outsider;
SELECT format('CREATE TRIGGER twice BEFORE TRUNCATE ON events
               EXECUTE FUNCTION windowstream.capture_trigger(%s, ''truncate'')', stream_id) AS forged
FROM windowstream.streams WHERE stream = 'events'::regclass \gset
SELECT windowstream.pause('total') \gset
INSERT INTO events (id, ts) VALUES (1, t(0));
SET ROLE regress_outsider;
:forged;
SELECT windowstream.capture('events'::regclass, 1, 'update'::text);
SELECT (SELECT count(*) FROM windowstream.stats) AS in_stats, * FROM windowstream.backlog('total');
RESET ROLE;
GRANT pg_monitor TO regress_outsider;
SET ROLE regress_outsider;
SELECT queued_rows FROM windowstream.backlog('total');
RESET ROLE;
DROP OWNED BY regress_outsider;
DROP ROLE regress_outsider;

CALL test.leave();
