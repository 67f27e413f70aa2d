-- What writers remember between small transactions, and all that can put it out of date.
CALL test.enter('small_commits');

CREATE TYPE mood AS ENUM ('calm', 'busy');
CREATE TABLE events (gone int, ts timestamptz, k int, v int, m mood DEFAULT 'calm');
ALTER TABLE events DROP gone;
CALL create_view('totals', $$
    SELECT k, count(*), sum(v) FROM events GROUP BY k, windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.pause('totals') \gset

CREATE PROCEDURE commit_rows(n int) LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1..n LOOP
        INSERT INTO events (ts, k, v) VALUES (t(0), i % 3, i);
        COMMIT;
    END LOOP;
END $$;
CREATE VIEW queued AS
SELECT count(*) AS commits, min(number), max(number), max(total_rows) AS total_rows
FROM windowstream.queue_commits JOIN windowstream.streams USING (stream_id)
WHERE stream = 'events'::regclass;

-- A commit finds the one before it without the index.
DO $$
DECLARE
    key regclass := 'windowstream.queue_commits_pkey';
    scans bigint;
BEGIN
    CALL commit_rows(1);
    scans := pg_stat_get_xact_numscans(key);
    CALL commit_rows(299);
    ASSERT pg_stat_get_xact_numscans(key) = scans;
END $$;
TABLE queued;

-- A commit that fails before or after its row is stored leaves no gap, and counts no rows.
SELECT windowstream.set_fail_point('capture.numbered', 'error') \gset
INSERT INTO events (ts, k, v) VALUES (t(0), 0, 1000);
CALL commit_rows(1);
SELECT windowstream.set_fail_point('capture.after_commit', 'error') \gset
INSERT INTO events (ts, k, v) VALUES (t(0), 0, 1000);
CALL commit_rows(1);
TABLE queued;

-- The last commit's row moves, and then is trimmed and its page truncated.
VACUUM FULL windowstream.queue_commits;
CALL commit_rows(1);
TABLE queued;
SELECT windowstream.resume('totals') \gset
CALL wait_for('commits = 0 FROM queued');
SELECT windowstream.pause('totals') \gset
VACUUM windowstream.queue_commits;
CALL commit_rows(2);
TABLE queued;
SELECT windowstream.resume('totals') \gset
SELECT * FROM differences();

-- A commit that SQL has put back, as a restore does, can be later than the one remembered.
SELECT windowstream.pause('totals') \gset
CALL commit_rows(1);
INSERT INTO events (ts, k, v) VALUES (t(0), 0, 1000);
CREATE TABLE dumped AS
SELECT c.* FROM windowstream.queue_commits c JOIN windowstream.streams USING (stream_id)
WHERE stream = 'events'::regclass ORDER BY number DESC LIMIT 1;
DELETE FROM windowstream.queue_commits c USING dumped d
WHERE (c.stream_id, c.number) = (d.stream_id, d.number);
CALL commit_rows(1);
UPDATE dumped SET number = number + 1, total_rows = total_rows + 1, total_bytes = total_bytes + length(data);
INSERT INTO windowstream.queue_commits TABLE dumped;
CALL commit_rows(1);
SELECT max, total_rows FROM queued;
SELECT windowstream.resume('totals') \gset
SELECT * FROM differences();

-- A prepared statement follows the trigger as it changes, and as the change is rolled back.
PREPARE add(int) AS INSERT INTO events (ts, k, v, m) VALUES (t(1), 1, $1, 'busy');
EXECUTE add(1);
BEGIN;
CALL create_view('undone', $$ SELECT max(m) FROM events GROUP BY windowstream.tumble(ts, '1 min') $$);
EXECUTE add(2);
ROLLBACK;
EXECUTE add(4);
CALL create_view('moods', $$ SELECT m, sum(v) FROM events GROUP BY m, windowstream.tumble(ts, '1 min') $$);
EXECUTE add(8);
SELECT * FROM differences();

-- Statements on one table can be nested, and the inner one can invalidate what the outer one uses.
SELECT windowstream.drop_view('moods') \gset
DELETE FROM definitions WHERE view <> 'totals'::regclass;
SELECT windowstream.set_option('totals', 'correct_within', '1 day') \gset
CREATE FUNCTION add_another(n int) RETURNS int LANGUAGE plpgsql AS $$
BEGIN
    GRANT SELECT ON events TO PUBLIC;
    REVOKE SELECT ON events FROM PUBLIC;
    INSERT INTO events (ts, k, v) VALUES (t(2), 7, n);
    UPDATE events SET v = v + 1 WHERE k = 7;
    RETURN n;
END $$;
INSERT INTO events (ts, k, v) SELECT t(2), 8, add_another(i) FROM generate_series(1, 3) i;
UPDATE events SET v = add_another(v) * 2 WHERE k = 8;
DELETE FROM events WHERE k = 2;
SELECT * FROM differences(finish => true);

-- An UPDATE that can change no captured column is counted without the trigger. Each here counts 10.
CREATE TABLE notes (ts timestamptz, v int, base int, unread int,
                    derived int GENERATED ALWAYS AS (base * 2) STORED);
INSERT INTO notes SELECT t(0), i, i, i FROM generate_series(1, 10) i;
DELETE FROM definitions;
CALL create_view('noted', $$
    SELECT sum(v) AS v, sum(derived) AS derived FROM notes GROUP BY windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.set_option('noted', 'correct_within', '1 day') \gset
SELECT windowstream.sync() \gset
UPDATE notes SET unread = 1;
UPDATE notes SET unread = 2 WHERE false;
UPDATE notes SET base = base + 1;
WITH changed AS (UPDATE notes SET unread = 3 RETURNING 1) SELECT count(*) FROM changed;
BEGIN;
UPDATE notes SET unread = 4;
SAVEPOINT undone;
UPDATE notes SET unread = 5;
ROLLBACK TO undone;
COMMIT;
CREATE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.v := NEW.v + 1; RETURN NEW; END $$;
CREATE TRIGGER bump BEFORE UPDATE ON notes FOR EACH ROW EXECUTE FUNCTION bump();
UPDATE notes SET unread = 6;
DROP TRIGGER bump ON notes;
CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE WARNING 'after %', TG_LEVEL; RETURN NULL; END $$;
CREATE TRIGGER per_statement AFTER UPDATE ON notes REFERENCING NEW TABLE AS changed EXECUTE FUNCTION tell();
UPDATE notes SET unread = 7;
CREATE TRIGGER per_row AFTER UPDATE ON notes FOR EACH ROW WHEN (NEW.v = 2) EXECUTE FUNCTION tell();
UPDATE notes SET unread = 8;
SELECT * FROM differences();
SELECT updates FROM windowstream.stats WHERE view_name = 'noted'::regclass;

-- A single row takes few bytes in the queue, and every value comes back from them.
CREATE TABLE numbers (ts timestamptz, big bigint, small smallint, real float8, note text);
CALL create_view('by_number', $$
    SELECT big, small, real, note, count(*) FROM numbers
    GROUP BY big, small, real, note, windowstream.tumble(ts, '1 min') $$);
SELECT windowstream.pause('by_number') \gset
INSERT INTO numbers VALUES (t(0), 1000, 1, 0, 'a');
SELECT length(data) FROM windowstream.queue_commits JOIN windowstream.streams USING (stream_id)
WHERE stream = 'numbers'::regclass;
DO $$
BEGIN
    FOR bits IN 0..63 LOOP
        INSERT INTO numbers VALUES (t(0), 1::bigint << bits, -bits, -bits, repeat('x', bits * 16));
        COMMIT;
        INSERT INTO numbers VALUES (t(0), ~(1::bigint << bits), NULL, 'NaN', NULL);
        COMMIT;
        INSERT INTO numbers VALUES (t(0), NULL, bits, NULL, ''), (t(1), bits, NULL, 0.1, NULL);
        COMMIT;
    END LOOP;
END $$;
SELECT windowstream.resume('by_number') \gset
SELECT * FROM differences(finish => true);

CALL test.leave();
