-- Changing the options of a running view.
CALL test.enter('set_option');

CREATE TABLE events (ts timestamptz, k int, "Note" text);
SELECT windowstream.create_view('v', $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '20 s', allowed_lateness => '0');
SELECT windowstream.sync() \gset
CREATE VIEW status AS
SELECT s(watermark) AS watermark, s(windowstream.closed_until('v')) AS closed_until,
       (SELECT array_agg(count ORDER BY window_start) FROM v) AS fired, rows_quarantined
FROM windowstream.stats;
CREATE PROCEDURE add(VARIADIC seconds int[]) LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO events SELECT t(s), 1, 'hello' FROM unnest(seconds) s;
    COMMIT;
    PERFORM windowstream.sync();
END $$;

CALL add(1, 11, 21, 31);
TABLE status;

-- A shorter delay applies from the next row, and open windows keep their rows.
SELECT windowstream.set_option('v', 'watermark_delay', '0') \gset
CALL add(32);
TABLE status;

-- A longer delay or lateness reopens nothing.
SELECT windowstream.set_option('v', 'Watermark_Delay', 'PT5S') \gset
SELECT windowstream.set_option('v', 'allowed_lateness', '1 minute') \gset
CALL add(25, 33);
TABLE status;

-- Windows that fire from now on take late rows, until a shorter lateness closes them.
CALL add(46);
CALL add(34);
TABLE status;
SELECT windowstream.set_option('v', 'allowed_lateness', '0') \gset
CALL add(47);
CALL add(35);
TABLE status;

-- More columns for the quarantine, which a rollback takes away again.
SELECT windowstream.set_option('v', 'quarantine_columns', '{Note}') \gset
CALL add(1);
BEGIN;
SELECT windowstream.set_option('v', 'quarantine_columns', '{*}') \gset
ROLLBACK;
CALL add(2);
SELECT windowstream.set_option('v', 'quarantine_columns', NULL) \gset
CALL add(3);
SELECT s(event_time), source_row - 'ts' AS others FROM v_quarantine ORDER BY quarantine_id;

-- NULL turns an option off.
SELECT windowstream.set_option('v', 'max_future', NULL) \gset
SELECT windowstream.set_option('v', 'retention', '1 week') \gset
SELECT watermark_delay, allowed_lateness, max_future, retention FROM windowstream.views;

\pset format unaligned
\pset tuples_only on
SELECT error_text(format('SELECT windowstream.set_option(''v'', %L, %L)', name, value)) FROM (VALUES
    ('watermark', '1 s'), (NULL, '1 s'), ('watermark_delay', 'soon'), ('watermark_delay', '-1 s'),
    ('watermark_delay', NULL), ('max_watermark_delay', '1 s'), ('state_ttl', '1 s'),
    ('quarantine_columns', '{missing}'), ('backfill', 'false'), ('source', 'logical'),
    ('watermark_by', 'k'), ('limit_by', '{k}'), ('keep_last', '3'), ('emit_every_rows', '3')) v(name, value);
\pset format aligned
\pset tuples_only off

CALL test.leave();
