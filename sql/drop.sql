-- The ways of removing a view, and what each leaves.
CALL test.enter('dropping');

CREATE TABLE events (ts timestamptz, k int);
CREATE PROCEDURE watch(name text) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.create_view(name, $q$
        SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $q$,
        watermark_delay => '0');
    COMMIT;
    PERFORM windowstream.sync();
END $$;
CREATE VIEW remains AS
SELECT (SELECT array_agg(relname ORDER BY relname) FROM pg_class
        WHERE relnamespace = 'dropping'::regnamespace AND relkind IN ('r', 'v')
          AND relname NOT IN ('events', 'remains')) AS relations,
       EXISTS (SELECT FROM pg_trigger WHERE tgrelid = to_regclass('events')) AS captured,
       (SELECT count(*) FROM windowstream.views) AS views,
       (SELECT count(*) FROM windowstream.stats) AS stats;

-- The size of the rows in all of the extension's own tables, whatever they are called.
CREATE FUNCTION stored() RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
    relation regclass;
    part numeric;
    total numeric := 0;
BEGIN
    FOR relation IN SELECT oid FROM pg_class
                    WHERE relnamespace = 'windowstream'::regnamespace AND relkind = 'r' LOOP
        EXECUTE format('SELECT coalesce(sum(length(r::text)), 0) FROM %s r', relation) INTO part;
        total := total + part;
    END LOOP;
    RETURN total;
END $$;
INSERT INTO events VALUES (t(0), 1), (t(10), 1);

-- The capture stays until the table's last view goes.
CALL watch('a');
CALL watch('b');
SELECT windowstream.drop_view('a') \gset
INSERT INTO events VALUES (t(11), 1);
SELECT windowstream.sync() \gset
SELECT sum(count) FROM b_live;

BEGIN;
SELECT windowstream.drop_view('b') \gset
ROLLBACK;
INSERT INTO events VALUES (t(12), 1);
SELECT windowstream.sync() \gset
SELECT sum(count) FROM b_live;

SELECT windowstream.drop_view('b') \gset
TABLE remains;

CALL watch('kept');
SELECT windowstream.drop_view('kept', keep_results => true) \gset
TABLE remains;
SELECT span(window_start, window_end), count FROM kept;
DROP TABLE IF EXISTS kept, kept_quarantine;

CALL watch('cascaded');
SELECT is_refused('DROP TABLE events') AS source_is_protected;
DROP TABLE cascaded CASCADE;
TABLE remains;

-- Dropping and creating under one name in a transaction that has inserted.
CALL watch('again');
BEGIN;
INSERT INTO events VALUES (t(13), 1);
SELECT windowstream.drop_view('again') \gset
CALL create_view('again', $$ SELECT sum(k) FROM events GROUP BY windowstream.tumble(ts, '5 s') $$);
INSERT INTO events VALUES (t(14), 1);
COMMIT;
SELECT * FROM differences();

-- Dropping the source keeps the results.
DROP TABLE events CASCADE;
SELECT span(window_start, window_end), sum FROM again;
SELECT views, stats FROM remains;

-- Consumed rows leave the queue, and queued rows go with their view.
CREATE TABLE bulky (ts timestamptz, body text);
CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO bulky SELECT t(0), md5(i::text) FROM generate_series(1, 30000) i
$$;
CALL create_view('longest', $$ SELECT max(body) FROM bulky GROUP BY windowstream.tumble(ts, '5 s') $$);
SELECT windowstream.sync() \gset
CALL fill();
CALL wait_for($$ stored() < 100000 $$);
SELECT windowstream.pause('longest') \gset
CALL fill();
SELECT stored() > 100000 AS queued;
SELECT windowstream.drop_view('longest') \gset
CALL wait_for($$ stored() < 100000 $$);

CALL test.leave();
