-- Closed windows, the quarantine and purging, in views that correct.
CALL test.enter('corrections_closing');
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k text, v int);
CREATE INDEX ON events (ts);
SET client_min_messages = notice;
SELECT windowstream.create_view('sums', $$ SELECT k, sum(100 / v) FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0', correct_within => '1 min') \gset
SET client_min_messages = warning;
CREATE VIEW shown AS SELECT s(window_start), k, sum, is_final FROM sums_live ORDER BY 1, 2;
CREATE VIEW entries AS
SELECT reason, s(event_time), source_row - 'ts' AS source_row FROM sums_quarantine ORDER BY quarantine_id;
CREATE VIEW times AS
SELECT s(watermark) AS watermark, s(closed_until) AS closed_until,
       s(windowstream.purge_before(view_name)) AS purge_before, changes_ignored, corrections_pending
FROM windowstream.stats WHERE view_name = 'sums'::regclass;
SELECT windowstream.purge_before('events'), windowstream.sync();

INSERT INTO events VALUES (1, t(1), 'a', 1), (2, t(2), 'a', 2), (3, t(3), 'a', 4), (4, t(25), 'a', 5),
                          (5, t(85), 'a', 10);
SELECT windowstream.sync() \gset
TABLE times;

-- A closed window stays. A new version is late only if that window did not count the old one.
UPDATE events SET v = 100 WHERE id = 1;
UPDATE events SET k = 'b' WHERE id = 2;
UPDATE events SET ts = t(26) WHERE id = 3;
UPDATE events SET ts = t(15) WHERE id = 4;
INSERT INTO events VALUES (6, t(5), 'a', 1), (7, t(30), 'a', 0), (8, NULL, 'a', 1);
SELECT windowstream.sync() \gset
TABLE shown;
TABLE entries;
TABLE times;
SELECT topic, finding FROM windowstream.diagnose('sums') WHERE topic LIKE 'change%';

-- Entries go with their rows, and a new version is judged afresh.
DELETE FROM events WHERE id = 2;
UPDATE events SET v = 50 WHERE id IN (6, 7);
UPDATE events SET ts = t(41) WHERE id IN (4, 8);
SELECT windowstream.sync() \gset
TABLE shown;
TABLE entries;

-- A row from the future counts at once. Neither it nor its removal moves the watermark.
INSERT INTO events VALUES (9, '2300-01-01', 'a', 1);
SELECT windowstream.sync() \gset
SELECT window_start, sum FROM sums_live WHERE window_start > now();
DELETE FROM events WHERE id = 9;
SELECT windowstream.sync() \gset
SELECT count(*) FROM sums_live WHERE window_start > now();

-- A purge changes no window.
CREATE TABLE before AS TABLE shown;
DELETE FROM events WHERE ts < windowstream.purge_before('events');
SELECT windowstream.sync() \gset
SELECT * FROM diff('TABLE shown', 'TABLE before');
TABLE times;

-- A correction that came in time is made though its window is due by then. If another row of the
-- window has gone since, it cannot be.
SELECT windowstream.pause('sums') \gset
UPDATE events SET v = 1 WHERE id IN (3, 4);
INSERT INTO events VALUES (10, t(115), 'a', 1);
DELETE FROM events WHERE id = 8;
INSERT INTO events VALUES (11, t(27), 'a', 1);
SELECT s(windowstream.purge_before('events'));
SELECT windowstream.resume('sums') \gset
SELECT windowstream.sync() \gset
TABLE shown;
SELECT reason, source_row, detail FROM sums_quarantine ORDER BY quarantine_id;

-- purge_before: the earliest of a table's views; a hop needs rows from before closed_until.
SELECT windowstream.create_view('hops', $$ SELECT count(*) FROM events
    GROUP BY windowstream.hop(ts, '10 s', '40 s') $$, watermark_delay => '0', allowed_lateness => '0',
    correct_within => '1 min') \gset
SELECT windowstream.sync() \gset
SELECT relation, s(windowstream.purge_before(relation))
FROM unnest('{sums,hops,events}'::regclass[]) relation;
SELECT windowstream.set_option('hops', 'correct_within', '1 day') \gset
SELECT windowstream.sync() \gset
SELECT s(windowstream.purge_before('events'));
SELECT error_text($$ SELECT windowstream.purge_before('before') $$);
CREATE ROLE regress_purger;
GRANT USAGE ON SCHEMA corrections_closing TO regress_purger;
SET ROLE regress_purger;
SELECT outcome(format('SELECT windowstream.purge_before(%L)', r)) FROM unnest('{events,sums}'::text[]) r;
RESET ROLE;
GRANT DELETE ON events TO regress_purger;
SET ROLE regress_purger;
SELECT s(windowstream.purge_before('events'));
RESET ROLE;
DROP OWNED BY regress_purger;
DROP ROLE regress_purger;

-- Without a primary key, a row that is partly late and then raises loses both of its entries.
CREATE TABLE bare AS SELECT t(100) AS ts, 1 AS v;
CREATE FUNCTION add_inverse(total int, v int) RETURNS int IMMUTABLE RETURN total + 1 / v;
CREATE AGGREGATE inverses(int) (SFUNC = add_inverse, STYPE = int, INITCOND = 0, COMBINEFUNC = int4pl);
SELECT windowstream.create_view('inverted', $$ SELECT inverses(v) FROM bare
    GROUP BY windowstream.hop(ts, '10 s', '40 s') $$, watermark_delay => '0', allowed_lateness => '0',
    correct_within => '1 min') \gset
SELECT windowstream.sync() \gset
INSERT INTO bare VALUES (t(25), 0), (t(25), 0);
SELECT windowstream.sync() \gset
SELECT array_agg(reason ORDER BY reason) FROM inverted_quarantine;
DELETE FROM bare WHERE ctid = (SELECT max(ctid) FROM bare);
SELECT windowstream.sync() \gset
SELECT array_agg(reason ORDER BY reason) FROM inverted_quarantine;

-- For a timestamp column it compares rightly in any session.
CREATE TABLE local_events (ts timestamp PRIMARY KEY);
INSERT INTO local_events SELECT generate_series(timestamp '2024-03-10', '2024-03-10 04:10', '10 min');
SELECT windowstream.create_view('local_counts', $$ SELECT count(*) FROM local_events
    GROUP BY windowstream.tumble(ts, '30 min') $$, correct_within => '90 min') \gset
SELECT windowstream.sync() \gset
SET TimeZone = 'Asia/Tokyo';
SELECT max(ts) FROM local_events WHERE ts < windowstream.purge_before('local_events');
SET TimeZone = 'America/New_York';
SELECT max(ts) FROM local_events WHERE ts < windowstream.purge_before('local_events');
SET TimeZone = 'UTC';

-- The bounds of a partition, and purge_before, also hold for times that are made from its column.
CREATE TABLE instants (ts timestamptz) PARTITION BY RANGE (ts);
CREATE TABLE instants_old PARTITION OF instants FOR VALUES FROM ('2023-01-01') TO ('2023-02-01');
CREATE TABLE instants_new PARTITION OF instants FOR VALUES FROM ('2023-02-01') TO (MAXVALUE);
CREATE INDEX ON instants ((ts AT TIME ZONE 'Asia/Tokyo'));
INSERT INTO instants SELECT generate_series(timestamptz '2024-01-01+09', '2024-01-06 12:00+09', '1 hour');
SELECT windowstream.create_view(name, query, correct_within => '2 days')
FROM (VALUES ('by_reading', $$ts AT TIME ZONE 'Asia/Tokyo'$$),
             ('by_date', $$(ts AT TIME ZONE 'Asia/Tokyo')::date$$)) v(name, ts),
     format('SELECT count(*) FROM instants GROUP BY windowstream.tumble(%s, ''1 day'')', ts) query;
SELECT windowstream.sync() \gset
DROP TABLE instants_old;
SELECT windowstream.purge_before('by_date') AS by_date, windowstream.purge_before('by_reading') AS by_reading;
DELETE FROM instants WHERE ts < windowstream.purge_before('instants');
SELECT windowstream.sync() \gset
SELECT (SELECT sum(count) FROM by_date_live) AS by_date, (SELECT sum(count) FROM by_reading_live) AS by_reading;

-- Partitions. Statements warn only if they reach windows that have not closed.
CREATE TABLE parted (ts timestamptz, v int) PARTITION BY RANGE (ts);
SELECT format('CREATE TABLE part%s PARTITION OF parted FOR VALUES FROM (%L) TO (%L)', n, t(n * 100),
              t(n * 100 + 100))
FROM generate_series(0, 5) n \gexec
INSERT INTO parted SELECT t(n), 1 FROM generate_series(0, 599) n;
SELECT windowstream.create_view('counts', $$ SELECT count(*) FROM parted
    GROUP BY windowstream.tumble(ts, '100 s') $$, watermark_delay => '0', allowed_lateness => '0',
    correct_within => '350 s') \gset
CREATE VIEW counted AS
SELECT string_agg(format('%s:%s', s(window_start), count), ' ' ORDER BY window_start) FROM counts_live;
SELECT windowstream.sync() \gset
DROP TABLE part0;
ALTER TABLE parted DETACH PARTITION part1;
TRUNCATE part2;
ALTER TABLE parted DETACH PARTITION part3 CONCURRENTLY;
DROP TABLE part4;
SELECT windowstream.sync() \gset
TABLE counted;
DELETE FROM part1 WHERE ts > t(150);
DELETE FROM part3 WHERE ts > t(350);
ALTER TABLE parted ATTACH PARTITION part1 FOR VALUES FROM (t(100)) TO (t(200));
ALTER TABLE parted ATTACH PARTITION part3 FOR VALUES FROM (t(300)) TO (t(400));
UPDATE parted SET ts = t(250) WHERE ts >= t(590);
SELECT windowstream.sync() \gset
TABLE counted;

-- Capture that was off for a time, in one transaction or longer.
BEGIN;
ALTER TABLE parted DISABLE TRIGGER ALL;
DELETE FROM parted WHERE ts = t(300);
ALTER TABLE parted ENABLE TRIGGER ALL;
COMMIT;
SELECT windowstream.sync() \gset
TABLE counted;
ALTER TABLE part2 DISABLE TRIGGER USER;
INSERT INTO parted VALUES (t(201), 1);
SELECT outcome($$ SELECT windowstream.sync('counts') $$);
ALTER TABLE part2 ENABLE TRIGGER USER;
SELECT windowstream.sync('counts') \gset
TABLE counted;

-- Neither a purge beside a new partition, nor a statement that does nothing, spoils an owed window.
CREATE TABLE part9 (LIKE parted);
SELECT windowstream.pause('counts') \gset
DELETE FROM parted WHERE ts = t(301);
INSERT INTO parted VALUES (t(599), 1);
CREATE TABLE part8 PARTITION OF parted FOR VALUES FROM (t(800)) TO (t(900));
INSERT INTO parted VALUES (t(800), 1);
BEGIN;
DROP TABLE part1;
ALTER TABLE parted ATTACH PARTITION part9 FOR VALUES FROM (t(900)) TO (t(1000));
COMMIT;
ALTER TABLE IF EXISTS missing DETACH PARTITION part3 CONCURRENTLY;
SELECT windowstream.resume('counts') \gset
SELECT windowstream.sync() \gset
TABLE counted;
SELECT count(*) FROM counts_quarantine;
TRUNCATE parted;
SELECT windowstream.sync() \gset
TABLE counted;

-- Dropping the table leaves nothing in the queue.
DROP TABLE parted CASCADE;
CALL wait_for('NOT EXISTS (TABLE windowstream.queue_parts) AND NOT EXISTS (
    SELECT FROM windowstream.queue_commits WHERE stream_id <> 0)');

CALL test.leave();
