-- How sessions grow, merge, close and split.
CALL test.enter('sessions');

CREATE TABLE events (ts timestamptz, k text, gap interval);
CREATE PROCEDURE send(k text, VARIADIC seconds numeric[]) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.sync();
    INSERT INTO events SELECT t(unnest(seconds)), k;
    COMMIT;
    PERFORM windowstream.sync();
END $$;

CALL create_view('v', $$
    SELECT k, count(*) AS n FROM events GROUP BY k, windowstream.session(ts, '10 s') $$,
    lateness => '100 s');
CREATE VIEW progress AS
SELECT k, span(window_start, window_end), l.n, v.n AS written, v.is_partial, is_final
FROM v_live l FULL JOIN v USING (k, window_start, window_end) WHERE k <> 'clock' ORDER BY 1, 2;

-- Spans that touch merge; a microsecond apart they do not. Keys keep apart.
CALL send('a', 0, 10, 20.000001);
CALL send('b', 15);
TABLE progress;

-- A row between two fired sessions replaces both.
CALL send('clock', 40);
TABLE progress;
CALL send('a', 15);
TABLE progress;

-- A merge that reaches past the watermark is partial until the watermark passes its end.
CALL send('a', 39);
CALL send('a', 30);
TABLE progress;
CALL send('clock', 49);
TABLE progress;

-- Once b has closed, a row is late if its own span has too, and else starts an overlapping one.
CALL send('clock', 125);
CALL send('b', 15);
CALL send('b', 16);
TABLE progress;

-- A row that would be late alone is saved by a session that is not closed.
CALL send('b', 7);
TABLE progress;
SELECT reason, source_row->>'k' AS k, s(event_time) FROM v_quarantine;
DROP VIEW progress;
SELECT windowstream.drop_view('v') \gset

-- A long gap swallows shorter sessions. A gap that is NULL or not positive is the row's error.
TRUNCATE events;
CALL create_view('dynamic', $$
    SELECT count(*) AS n FROM events GROUP BY windowstream.session(ts, gap) $$, delay => '1 hour');
INSERT INTO events (ts, gap) VALUES (t(10), '1 s'), (t(20), '1 s'), (t(30), '1 s'), (t(50), '1 s');
INSERT INTO events (ts, gap) VALUES (t(0), '40 s'), (t(60), NULL), (t(70), '0'), (t(80), '-1 s');
SELECT windowstream.sync() \gset
SELECT span(window_start, window_end), n FROM dynamic_live ORDER BY 1;
SELECT reason, s(event_time) FROM dynamic_quarantine ORDER BY 2;
SELECT windowstream.drop_view('dynamic') \gset

-- No session crosses a split, even where the spans on both sides touch.
TRUNCATE events;
CALL create_view('split', $$
    SELECT count(*) AS n FROM events
    GROUP BY windowstream.session(ts, '10 s', split_every => '1 minute') $$);
CALL send('a', 45, 55, 60, 65, 119.999999);
SELECT span(window_start, window_end), n, is_final FROM split_live ORDER BY 1;

CREATE TABLE wall (ts timestamp);
CALL create_view('local', $$
    SELECT count(*) AS n FROM wall GROUP BY windowstream.session(ts, '1 hour') $$);
INSERT INTO wall VALUES ('2024-03-10 01:30'), ('2024-03-10 02:30');
SELECT windowstream.sync() \gset
SELECT window_start, window_end, n FROM local_live;

CALL test.leave();
