-- Every way of inserting counts, and nothing else does.
CALL test.enter('capture');

CREATE TABLE events (gone int, id serial PRIMARY KEY, ts timestamptz DEFAULT t(0), how text, v int,
                     twice int GENERATED ALWAYS AS (v * 2) STORED, body text);
ALTER TABLE events DROP COLUMN gone;
CALL create_view('v', $$
    SELECT how, count(*) AS n, sum(twice) AS total, sum(hashtext(body)) AS bodies FROM events
    GROUP BY how, windowstream.tumble(ts, '1 minute') $$);
CALL create_view('same_source', $$
    SELECT max(id), min(v) FROM events GROUP BY windowstream.tumble(ts, '1 hour') $$);
SELECT windowstream.sync() \gset

INSERT INTO events (how, v) VALUES ('values', 1), ('values', NULL);
INSERT INTO events (how, v) SELECT 'select', i FROM generate_series(1, 1000) i;
INSERT INTO events (how) SELECT 'nothing' WHERE false;
WITH a AS (INSERT INTO events (how) VALUES ('with')) INSERT INTO events (how) VALUES ('with');
COPY events (how, v) FROM stdin;
copy	1
copy	\N
\.
INSERT INTO events (id, how) VALUES (1, 'conflict'), (-1, 'conflict') ON CONFLICT DO NOTHING;
INSERT INTO events (id, how) VALUES (1, 'upsert'), (-2, 'upsert')
ON CONFLICT (id) DO UPDATE SET how = events.how;
MERGE INTO events USING (VALUES (1), (-3)) s(id) ON events.id = s.id
WHEN MATCHED THEN UPDATE SET how = how
WHEN NOT MATCHED THEN INSERT (id, how) VALUES (s.id, 'merge');
CREATE VIEW front AS SELECT how, v FROM events;
INSERT INTO front VALUES ('view', 1);
SET session_replication_role = replica;
INSERT INTO events (how) VALUES ('replica');
RESET session_replication_role;

-- Values that are compressed, stored out of line, and copied from another table's TOAST.
INSERT INTO events (how, body) VALUES ('toast', repeat('compressible ', 100000));
CREATE TABLE library AS SELECT string_agg(md5(i::text), '') AS body FROM generate_series(1, 50000) i;
INSERT INTO events (how, body) SELECT 'toast', body FROM library;
DROP TABLE library;

-- The row is the one that was stored, after BEFORE triggers.
CREATE FUNCTION adjust() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.v := NEW.v + 100;
    RETURN CASE WHEN NEW.v IS NOT NULL THEN NEW END;
END $$;
CREATE TRIGGER zz_adjust BEFORE INSERT ON events FOR EACH ROW WHEN (NEW.how = 'before')
EXECUTE FUNCTION adjust();
INSERT INTO events (how, v) VALUES ('before', 1), ('before', NULL);

-- An insert made by a deferred trigger, while the transaction commits.
CREATE TABLE orders (id int);
CREATE FUNCTION record_order() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO events (how) VALUES ('deferred');
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER record_order AFTER INSERT ON orders INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION record_order();
INSERT INTO orders VALUES (1);

BEGIN;
INSERT INTO events (how) VALUES ('rolled back');
ROLLBACK;
SELECT is_refused($$ INSERT INTO events (id, how) VALUES (-10, 'failed'), (1, 'failed') $$);
BEGIN ISOLATION LEVEL SERIALIZABLE;
INSERT INTO events (how) VALUES ('serializable');
SET TRANSACTION READ ONLY;
COMMIT;

SELECT * FROM differences();
SELECT how, n FROM v_live ORDER BY 1;

-- Savepoints, around inserts large enough to be written out before the commit.
CREATE PROCEDURE send(how text, n int) LANGUAGE sql AS $$
    INSERT INTO events (how, v, body) SELECT how, i, repeat(md5(i::text), 4) FROM generate_series(1, n) i
$$;
BEGIN;
CALL send('before the savepoint', 10);
SAVEPOINT a;
CALL send('undone', 30000);
ROLLBACK TO a;
CALL send('released', 30000);
SAVEPOINT b;
CALL send('undone', 3);
SAVEPOINT c;
CALL send('released, then undone', 30000);
RELEASE c;
ROLLBACK TO b;
RELEASE a;
SAVEPOINT d;
CALL send('in an open savepoint', 7);
COMMIT;

-- A transaction whose last rows are undone, and one with nothing left.
BEGIN;
CALL send('kept', 30000);
SAVEPOINT a;
CALL send('undone', 30000);
ROLLBACK TO a;
COMMIT;
BEGIN;
SAVEPOINT a;
CALL send('undone', 30000);
ROLLBACK TO a;
COMMIT;

DO $$
BEGIN
    FOR i IN 1 .. 300 LOOP
        BEGIN
            CALL send('exception block', 50);
            PERFORM 1 / (i % 3);
        EXCEPTION WHEN division_by_zero THEN
            NULL;
        END;
    END LOOP;
END $$;
SELECT * FROM differences();

-- Capture must not disturb what the writer's session sees.
INSERT INTO events (how) VALUES ('lastval');
SELECT lastval() = currval('events_id_seq') AS after_commit;
BEGIN;
CALL send('lastval', 30000);
SELECT lastval() = currval('events_id_seq') AS after_many_rows;
COMMIT;
SELECT * FROM differences();

-- The stream is the inserts: later changes to the table change no result.
CREATE TABLE before_purge AS SELECT how, n, total FROM v_live;
UPDATE events SET v = 0 WHERE how = 'select';
DELETE FROM events WHERE how = 'copy';
BEGIN;
INSERT INTO events (how, v) VALUES ('purged at once', 1);
TRUNCATE events;
COMMIT;
SELECT windowstream.sync() \gset
SELECT how, n, total FROM v_live EXCEPT ALL TABLE before_purge;
DELETE FROM definitions;

-- Columns are packed by their range: every width, both signs and the extremes, with and without NULLs.
CREATE TABLE ranges (ts timestamptz DEFAULT t(0), i int, big int8, small int2, f float8, r float4,
                     flag boolean, letter "char", o oid, token uuid, label text);
CALL create_view('packed', $$
    SELECT string_agg(ROW(big, small, f, r, flag, letter, o, token, label)::text, '' ORDER BY i)
    FROM ranges GROUP BY windowstream.tumble(ts, '1 minute') $$);
SELECT windowstream.sync() \gset
\set ECHO none
SELECT format($$
    INSERT INTO ranges (i, big, small, f, r, flag, letter, o, token, label)
    SELECT %s * 2000 + i, n, n %% 32768, n, n, n > 0, (n %% 128)::int::"char", abs(n %% 4294967296),
           md5(n::text)::uuid, repeat('x', abs(n %% 130)::int)
    FROM generate_series(1, 200) i,
         LATERAL (SELECT (ARRAY[%s, %s, %s])[i %% 3 + 1]::int8) v(n)
    $$, row_number() OVER (), lowest, lowest + span, third)
FROM unnest('{-9223372036854775808, -1}'::numeric[]) lowest,
     unnest('{0, 255, 256, 65535, 65536, 4294967295, 4294967296, 9223372036854775808}'::numeric[]) span,
     LATERAL (VALUES (lowest::text), ('NULL')) v(third) \gexec
\set ECHO all
INSERT INTO ranges (i, big) VALUES (-1, -9223372036854775808), (-2, 9223372036854775807);
INSERT INTO ranges (i, big) SELECT -i, i::int8 * i * i * i FROM generate_series(3, 5000) i;
SELECT * FROM differences(finish => true);

-- Partitions: nested, added later, and with their columns in another order.
CREATE TABLE parted (ts timestamptz, region int, v int) PARTITION BY LIST (region);
CREATE TABLE part_1 PARTITION OF parted FOR VALUES IN (1);
CREATE TABLE part_2 PARTITION OF parted FOR VALUES IN (2) PARTITION BY HASH (v);
CREATE TABLE part_2a PARTITION OF part_2 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE part_2b PARTITION OF part_2 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE part_3 (gone text, v int, region int, ts timestamptz);
ALTER TABLE part_3 DROP COLUMN gone;
ALTER TABLE parted ATTACH PARTITION part_3 FOR VALUES IN (3);
INSERT INTO parted SELECT t(i), 1 + i % 3, i FROM generate_series(1, 30) i;
CALL create_view('whole', $$
    SELECT region, count(*), sum(v) FROM parted GROUP BY region, windowstream.tumble(ts, '10 s') $$);
CALL create_view('one_part', $$
    SELECT count(*), sum(v) FROM part_3 GROUP BY windowstream.tumble(ts, '10 s') $$);
SELECT windowstream.sync() \gset
CREATE TABLE part_rest PARTITION OF parted DEFAULT;
CREATE TABLE part_4 (region int, v int, ts timestamptz);
ALTER TABLE parted ATTACH PARTITION part_4 FOR VALUES IN (4);
INSERT INTO parted SELECT t(i), i % 6, i FROM generate_series(31, 90) i;
INSERT INTO part_3 (ts, region, v) VALUES (t(91), 3, 1000);
INSERT INTO part_2 VALUES (t(92), 2, 2000);
COPY parted FROM stdin;
2024-01-01 00:02:00Z	4	1
2024-01-01 00:01:35Z	1	2
\.
SELECT * FROM differences(finish => true);

-- The columns captured for a view that was rolled back are not taken for the next view's.
CREATE TABLE retried (ts timestamptz, a int, b int, c text);
CALL create_view('first', $$ SELECT count(*) FROM retried GROUP BY windowstream.tumble(ts, '1 hour') $$);
BEGIN;
SAVEPOINT a;
SELECT windowstream.create_view('undone', $$
    SELECT sum(a) FROM retried GROUP BY windowstream.tumble(ts, '1 hour') $$, backfill => false);
INSERT INTO retried VALUES (t(0), 1, 10, 'undone');
ROLLBACK TO a;
SELECT windowstream.create_view('redone', $$
    SELECT sum(b), max(c) FROM retried GROUP BY windowstream.tumble(ts, '1 hour') $$, backfill => false);
INSERT INTO retried VALUES (t(0), 2, 20, 'kept');
COMMIT;
SELECT windowstream.sync('redone') \gset
SELECT sum, max FROM redone_live;

CALL test.leave();
