-- A view with many watermark_by values saves only those that change, and finds all of them again.
CALL test.enter('many_watermarks');
SELECT windowstream.set_clock(t(100000)) \gset

CREATE TABLE events (ts timestamptz, device text);
\set query 'SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, ''10 s'')'
SELECT windowstream.create_view('v', :'query', watermark_delay => '0', allowed_lateness => '1 day',
                                idle_timeout => '100 s', watermark_by => 'device');
SELECT windowstream.sync() \gset
CREATE VIEW saved AS
SELECT count(piece) AS pieces, coalesce(sum(length(data)), 0) AS bytes, min(length(timeline)) AS timeline
FROM windowstream.view_catalog JOIN windowstream.progress p USING (view_id)
LEFT JOIN windowstream.checkpoints c ON c.view_id = p.view_id AND partition = 0
WHERE result = 'v'::regclass;

-- Lets time pass, and then has a new engine read the values back.
CREATE PROCEDURE reopen_at(seconds int, INOUT watermark numeric DEFAULT NULL, INOUT held_by text DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync(), windowstream.set_clock(t(100000 + seconds)), windowstream.sync();
    PERFORM windowstream.pause('v');
    COMMIT;
    PERFORM windowstream.resume('v');
    COMMIT;
    PERFORM windowstream.sync();
    COMMIT;
    SELECT s(v.watermark), left(holding_value, 8) INTO watermark, held_by FROM windowstream.stats v;
END $$;

-- One value is longer than a piece.
INSERT INTO events SELECT t(i), CASE i WHEN 30 THEN repeat('long', 5000) ELSE i::text END
FROM generate_series(1, 3000) i;
CALL reopen_at(0);
SELECT pieces > 10 AS in_pieces, timeline < 200 AS small_progress, bytes FROM saved \gset
\echo :in_pieces :small_progress

-- A few changes stay in the progress, and more make one small piece. Idle time makes none.
INSERT INTO events SELECT t(5000 + i), i FROM generate_series(1, 3) i;
CALL reopen_at(10);
SELECT bytes - :bytes AS added, timeline < 400 AS small_progress FROM saved;
INSERT INTO events SELECT t(5000 + i), i FROM generate_series(4, 29) i;
CALL reopen_at(50);
SELECT bytes - :bytes BETWEEN 1 AND 1200 AS added_little, timeline < 200 AS small_progress FROM saved;

-- A missing piece stops the view, and does not let its watermark run ahead.
SELECT windowstream.pause('v') \gset
CREATE TABLE lost AS
SELECT * FROM windowstream.checkpoints WHERE partition = 0 ORDER BY piece DESC LIMIT 1;
DELETE FROM windowstream.checkpoints WHERE partition = 0 AND piece = (SELECT piece FROM lost);
SELECT windowstream.resume('v') \gset
SELECT error_text('SELECT windowstream.sync()') LIKE '%damaged%' AS fails;
INSERT INTO windowstream.checkpoints TABLE lost;
SELECT windowstream.resume('v') \gset
CALL reopen_at(50);

-- A new query keeps the values.
SELECT windowstream.replace_view('v', replace(:'query', 'count(*)', 'count(*), max(ts)')) \gset
INSERT INTO events SELECT t(6000 + i), i FROM generate_series(1000, 3000) i;
CALL reopen_at(99);

-- Values 1 to 3 and 30 to 999 fall idle. They stay forgotten, even under a longer timeout.
CALL reopen_at(100);
SELECT windowstream.set_option('v', 'idle_timeout', '200 s') \gset
CALL reopen_at(100);

-- One that comes back starts anew, whatever the pieces have of it.
INSERT INTO events VALUES (t(5), '900'), (t(100), '500');
CALL reopen_at(100);
INSERT INTO events VALUES (t(9000), '900'), (t(9000), '500');

-- Each value has kept its own idle time.
CALL reopen_at(209);
CALL reopen_at(210);

-- Changes do not pile up.
DO $$
BEGIN
    FOR round IN 1..8 LOOP
        INSERT INTO events SELECT t(7000 + i + round), i FROM generate_series(1000, 3000) i;
        COMMIT;
        PERFORM windowstream.sync();
    END LOOP;
END $$;
CALL reopen_at(210);
SELECT bytes < 3 * 2003 * 40 AS compact FROM saved;

-- When all are idle, no piece is left.
CALL reopen_at(410);
SELECT pieces FROM saved;

SELECT windowstream.set_clock(NULL) \gset
CALL test.leave();
