-- count_window and global_window, with state_ttl.
CALL test.enter('count_windows');

CREATE TABLE events (ts timestamptz, k text, v int);
CREATE PROCEDURE start(window_call text, ttl interval DEFAULT NULL) LANGUAGE plpgsql AS $$
BEGIN
    DROP VIEW IF EXISTS progress;
    PERFORM windowstream.drop_view(view_name) FROM windowstream.views;
    PERFORM windowstream.create_view('v',
        'SELECT k, array_agg(v ORDER BY v) AS rows FROM events GROUP BY k, windowstream.' || window_call,
        watermark_delay => '0', backfill => false, state_ttl => ttl);
    CREATE VIEW progress AS
    SELECT k, window_number, span(window_start, window_end), rows, is_partial, is_final,
           emitted_at IS NOT NULL AS written
    FROM v_live ORDER BY 1, 2;
END $$;

-- Windows follow the order of arrival, and no row is late. NULL keys are one group.
CALL start('count_window(ts, 2)');
INSERT INTO events VALUES (t(500), 'a', 1), (t(7), NULL, 2);
INSERT INTO events VALUES (t(3), 'a', 3), (t(1), 'a', 4), (t(7), NULL, 5), (t(7), NULL, 6), (t(7), NULL, 7);

-- A row that is quarantined does not count.
INSERT INTO events VALUES (NULL, 'a', 8), ('2999-01-01', 'a', 9);
SELECT windowstream.sync() \gset
TABLE progress;
SELECT reason FROM v_quarantine ORDER BY quarantine_id;

-- A flushed window is replaced when it is complete.
SELECT windowstream.flush('v') \gset
SELECT window_number, rows, is_partial FROM v WHERE k = 'a' ORDER BY 1;
INSERT INTO events VALUES (t(2), 'a', 10), (t(9), 'a', 11);
SELECT windowstream.sync() \gset
SELECT window_number, rows, is_partial FROM v WHERE k = 'a' ORDER BY 1;

-- The end of the stream writes what is incomplete.
SELECT windowstream.advance_watermark('v', 'infinity') \gset
SELECT * FROM progress WHERE is_partial;
SELECT open_keys FROM windowstream.stats;

-- After every two rows, the last five. The live view has only the window under way.
CALL start('count_window(ts, 5, every => 2)');
INSERT INTO events SELECT t(i), 'a', i FROM generate_series(1, 9) i;
SELECT windowstream.sync() \gset
TABLE progress;

-- A global window ends with the row that closes it. NULL does not.
CALL start('global_window(ts, v % 10 = 0)');
INSERT INTO events VALUES (t(1), 'a', 1), (t(2), 'b', 10), (t(3), 'a', NULL), (t(4), 'a', 20), (t(5), 'a', 2);
SELECT windowstream.sync() \gset
TABLE progress;

-- A key with no row for state_ttl of event time is written and freed.
CALL start('count_window(ts, 2)', ttl => '10 s');
INSERT INTO events VALUES (t(1), 'a', 1), (t(1), 'a', 2), (t(1), 'a', 3), (t(1), 'b', 4), (t(1), 'b', 5);
INSERT INTO events VALUES (t(10.999999), 'c', 6);
SELECT windowstream.sync() \gset
SELECT open_keys FROM windowstream.stats;
SELECT windowstream.advance_watermark('v', t(11)) \gset
SELECT open_keys FROM windowstream.stats;

-- When it comes back, its numbers go on. An old row keeps it for state_ttl from the watermark.
INSERT INTO events VALUES (t(0), 'a', 7), (t(12), 'b', 8);
SELECT windowstream.advance_watermark('v', t(20)) \gset
TABLE progress;

-- A shorter state_ttl applies to the keys that are there.
SELECT windowstream.set_option('v', 'state_ttl', '1 s') \gset
SELECT windowstream.advance_watermark('v', t(20.1)) \gset
SELECT open_keys, (SELECT count(*) FROM v WHERE is_partial) AS partial FROM windowstream.stats;

SELECT outcome($$ CALL start('count_window(ts, 2, every => 3)') $$);

CALL test.leave();
