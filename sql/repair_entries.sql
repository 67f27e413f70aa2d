-- How repair pairs the quarantine's entries with the table's rows and with windows.
CALL test.enter('repair_entries');

CREATE TABLE events (ts timestamptz, k int, v int, tag bytea DEFAULT 'x');
CREATE PROCEDURE send(VARIADIC rows text[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(r[1]), r[2], r[3] FROM unnest(rows) given, CAST(given AS int[]) r;
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE PROCEDURE start_over() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.drop_view('v');
    TRUNCATE events;
END $$;

-- An UPDATE mends one row and leaves another raising. A third row has their time.
SELECT windowstream.create_view('v', $$ SELECT k, sum(12 / v) AS total FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, watermark_delay => '0', allowed_lateness => '0');
CALL send('{1,1,1}', '{1,2,0}', '{1,3,0}', '{20,1,1}');
UPDATE events SET v = 2 WHERE k = 2;
SELECT windowstream.reconcile('v');
SELECT source_row->'k' AS k, reconciled_at IS NOT NULL AS reconciled FROM v_quarantine ORDER BY 1;

-- The mending may change the key too.
UPDATE events SET v = 3, k = 4 WHERE k = 3;
SELECT windowstream.reconcile('v');
SELECT count(*) AS entries, count(reconciled_at) AS reconciled FROM v_quarantine;
SELECT k, total FROM v ORDER BY 1;
CALL start_over();

-- A late row stays out of an open session, though its values are now written otherwise.
SELECT windowstream.create_view('v', $$ SELECT k, count(*) AS n, count(tag) AS tags
    FROM events GROUP BY k, windowstream.session(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0');
CALL send('{20,2,1}');
CALL send('{8,1,1}');
CALL send('{15,1,1}');
SET bytea_output = escape;
SELECT windowstream.replace_view('v', $$ SELECT k, count(*) AS n, count(tag) AS tags
    FROM events GROUP BY k, windowstream.session(ts, '10 s') $$);
RESET bytea_output;
SELECT span(window_start, window_end), k, n FROM v_live ORDER BY 1;
CALL start_over();

-- Entries of one time, more than are read at once; half of the rows are equal.
SELECT windowstream.create_view('v', $$ SELECT count(*) AS n, sum(v) AS total FROM events
    GROUP BY windowstream.tumble(ts, '10 s') $$, watermark_delay => '0', allowed_lateness => '0');
CALL send('{1,1,1}', '{20,1,1}');
INSERT INTO events SELECT t(1), 1, i * (i % 2) FROM generate_series(1, 20000) i;
SELECT windowstream.sync('v');
SET maintenance_work_mem = '1MB';
SELECT windowstream.reconcile('v');
RESET maintenance_work_mem;
SELECT n, count(*) AS entries, count(reconciled_at) AS reconciled FROM v, v_quarantine GROUP BY n;
CALL start_over();

-- A window that raises gets one entry for each key, however often it is repaired.
SELECT windowstream.create_view('v', $$ SELECT k, 1 / sum(v) AS share FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, watermark_delay => '0', allowed_lateness => '0');
CALL send('{1,1,0}', '{20,1,1}');
CALL send('{2,2,0}');
SELECT windowstream.reconcile('v'), windowstream.reconcile('v');
SELECT source_row->'k' AS k FROM v_quarantine WHERE reason = 'error' ORDER BY 1;
CALL start_over();

-- A late row does not hide the purge before it.
SELECT windowstream.create_view('v', $$ SELECT sum(v) AS total FROM events
    GROUP BY windowstream.tumble(ts, '10 s') $$, watermark_delay => '0', allowed_lateness => '0');
CALL send('{2,1,100}', '{12,1,100}', '{22,1,100}', '{32,1,100}');
DELETE FROM events WHERE ts < t(20);
CALL send('{1,1,1}');
SELECT count(*) AS differing FROM windowstream.verify('v');
SELECT is_refused($$ SELECT windowstream.reconcile('v') $$);
SELECT s(window_start), total FROM v ORDER BY 1;
CALL start_over();

-- An indexed expression is compared with its constants intact. IST also names Israel's zone.
CREATE INDEX ON events (greatest(ts, '2024-01-01Z'));
SET DateStyle = SQL;
SET TimeZone = 'Asia/Kolkata';
SELECT windowstream.create_view('v', $$ SELECT count(*) AS n FROM events
    GROUP BY windowstream.tumble(greatest(ts, '2024-01-01Z'), '1 hour') $$, time_zone => 'Asia/Kolkata');
INSERT INTO events VALUES ('2023-01-01Z'), ('2024-01-02Z');
SELECT windowstream.sync('v');
SELECT (SELECT count(*) FROM v) AS closed, count(*) AS differing
FROM windowstream.verify('v', '2023-12-31Z', '2024-01-01 02:00Z');
RESET DateStyle;
RESET TimeZone;
CALL start_over();

-- A user's function cannot close the cursor that verify, or retention, is reading.
CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE moods (ts timestamptz, mood mood DEFAULT 'calm');
CREATE TABLE refusals (message text);
CREATE FUNCTION close_cursors() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    found_cursor refcursor;
BEGIN
    FOREACH found_cursor IN ARRAY ARRAY(SELECT name FROM pg_cursors WHERE name <> '') LOOP
        CLOSE found_cursor;
    END LOOP;
END $$;
CREATE FUNCTION mood_json(mood) RETURNS json LANGUAGE sql
AS $$ SELECT repair_entries.close_cursors(); SELECT json '1' $$;
CREATE FUNCTION note_refusal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM repair_entries.close_cursors();
    RETURN NULL;
EXCEPTION WHEN invalid_cursor_state THEN
    INSERT INTO repair_entries.refusals VALUES (SQLERRM);
    RETURN NULL;
END $$;
INSERT INTO moods VALUES (t(1)), (t(11));
SELECT windowstream.create_view('v', $$ SELECT mood, count(*) FROM moods
    GROUP BY mood, windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0', retention => '1 min');
SELECT windowstream.sync('v');
INSERT INTO moods VALUES (t(2));
SELECT windowstream.sync('v');
CREATE CAST (mood AS json) WITH FUNCTION mood_json;
SELECT error_text($$ SELECT windowstream.verify('v') $$) LIKE '%pinned portal%' AS is_refused;
DROP CAST (mood AS json);
CREATE TRIGGER note_refusal AFTER DELETE ON v EXECUTE FUNCTION note_refusal();
INSERT INTO moods VALUES (t(1000));
SELECT windowstream.sync('v');
SELECT windowstream.sync('v');
SELECT DISTINCT message LIKE '%pinned portal%' AS is_refused, (SELECT count(*) FROM v) AS kept
FROM refusals;
CALL test.leave();
