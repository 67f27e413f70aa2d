-- The watermark, firing, revision and closing, one transaction at a time.
CALL test.enter('lateness');

CREATE TABLE events (ts timestamptz, v int DEFAULT 1);
CREATE PROCEDURE send(VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(unnest(seconds));
    COMMIT;
    PERFORM windowstream.sync();
END $$;

CALL create_view('v', $$
    SELECT count(*) AS n FROM events WHERE v > 0 GROUP BY windowstream.tumble(ts, '10 s') $$,
    delay => '2 s', lateness => '5 s');
CREATE VIEW progress AS
SELECT span(window_start, window_end), l.n, v.n AS written, l.is_partial,
       l.emitted_at IS NOT NULL AS emitted, is_final
FROM v_live l FULL JOIN v USING (window_start, window_end) ORDER BY 1;

-- A window fires when the watermark reaches its end, and not a microsecond before.
CALL send(1, 11.999999);
TABLE progress;
CALL send(12);
TABLE progress;

-- Until it closes, a row revises it in place.
SELECT emitted_at AS first_emitted FROM v \gset
CALL send(16.999999);
CALL send(9.999999, 0);
TABLE progress;
SELECT emitted_at > :'first_emitted' AS emitted_again FROM v;

CALL send(17);
CALL send(5);
TABLE progress;
SELECT reason, s(event_time) AS event_time, s(watermark) AS watermark FROM v_quarantine;

-- The watermark never goes back.
SELECT s(watermark) AS watermark, s(windowstream.closed_until('v')) AS closed_until
FROM windowstream.stats;

-- The rows of one transaction cannot make each other late.
CALL send(100, 15, 25);
TABLE progress;

-- A row that fails the WHERE moves the watermark, and is never quarantined.
INSERT INTO events VALUES (t(112), 0);
INSERT INTO events VALUES (t(1), 0), (NULL, 0), (t(2), NULL);
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), n FROM v WHERE window_start >= t(100);
SELECT count(*) FROM v_quarantine;

-- A first row for a window that is past but not closed is written at once.
CALL send(133);
CALL send(125);
SELECT * FROM progress WHERE lower(span) >= 110;
DROP VIEW progress;
SELECT windowstream.drop_view('v') \gset

-- HAVING is judged again at each revision, in both directions.
TRUNCATE events;
CALL create_view('pairs', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.tumble(ts, '10 s')
    HAVING count(*) % 2 = 0 $$, lateness => '1 minute');
CREATE VIEW progress AS
SELECT (SELECT array_agg(n) FROM pairs) AS written, (SELECT array_agg(n) FROM pairs_live) AS live;
CALL send(1, 10);
TABLE progress;
CALL send(2);
TABLE progress;
CALL send(3);
TABLE progress;
CALL send(4);
TABLE progress;
DROP VIEW progress;
SELECT windowstream.drop_view('pairs') \gset

-- A row counts in those of its windows that are not closed.
TRUNCATE events;
CALL create_view('hops', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.hop(ts, '10 s', '30 s') $$,
    lateness => '10 s');
CALL create_view('running', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.cumulate(ts, '10 s', '40 s') $$,
    lateness => '10 s');
CALL send(5, 31);
CALL send(6);
CALL send(-15);
SELECT span(window_start, window_end), n, is_partial, is_final FROM hops_live ORDER BY 1;
SELECT span(window_start, window_end), n, is_partial, is_final FROM running_live ORDER BY 1;
SELECT reason, s(event_time) FROM hops_quarantine ORDER BY quarantine_id;
SELECT reason, s(event_time) FROM running_quarantine ORDER BY quarantine_id;

CALL test.leave();
