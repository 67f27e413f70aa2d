-- The delay follows the disorder, between watermark_delay and max_watermark_delay.
CALL test.enter('adaptive_delay');

CREATE TABLE events (ts timestamptz);
SELECT windowstream.create_view(name, $$
    SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, '1 s') $$,
    watermark_delay => '1 s', allowed_lateness => '0', max_watermark_delay => ceiling::interval,
    delay_quantile => quantile)
FROM (VALUES ('adaptive', '1 minute', 0.99), ('capped', '10 s', 0.99), ('median', '1 minute', 0.5),
             ('fixed', NULL, 0.99)) v(name, ceiling, quantile);
SELECT windowstream.sync() \gset

-- A transaction of 100 rows each second. A fifth of them lag by so much.
CREATE PROCEDURE send(first int, last int, lag int) LANGUAGE plpgsql AS $$
BEGIN
    FOR second IN first .. last LOOP
        INSERT INTO events
        SELECT t(second - CASE WHEN i <= 20 THEN lag ELSE 0 END) FROM generate_series(1, 100) i;
        COMMIT;
    END LOOP;
    PERFORM windowstream.sync();
END $$;
CREATE VIEW progress AS
SELECT view_name, current_delay, s(watermark) AS watermark, rows_quarantined
FROM windowstream.stats ORDER BY view_name::text;

CALL send(101, 120, 0);
TABLE progress;

-- It grows under congestion, and rows stop being late once the stream has moved on by as much.
CALL send(121, 150, 20);
TABLE progress;
CALL send(151, 160, 20);
TABLE progress;

-- A lower ceiling holds at once.
SELECT windowstream.set_option('capped', 'max_watermark_delay', '5 s') \gset
SELECT windowstream.sync() \gset
SELECT * FROM progress WHERE view_name = 'capped'::regclass;

-- It shrinks afterwards.
CALL send(161, 230, 0);
TABLE progress;
SELECT (SELECT sum(count) FROM adaptive_live) + (SELECT count(*) FROM adaptive_quarantine)
       = (SELECT count(*) FROM events) AS nothing_lost;

CALL test.leave();
