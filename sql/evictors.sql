-- keep_last, keep_within and keep_near.
CALL test.enter('evictors');

CREATE TABLE events (ts timestamptz, v numeric);
\set query 'SELECT count(*), array_agg(v ORDER BY v) AS rows FROM events GROUP BY windowstream.hop(ts, ''10 s'', ''20 s'')'
SELECT windowstream.create_view('last', :'query', watermark_delay => '0', keep_last => 2),
       windowstream.create_view('within', :'query', watermark_delay => '0', keep_within => '5 s'),
       windowstream.create_view('near', :'query', watermark_delay => '0',
                                keep_near => 'v', keep_distance => 2),
       windowstream.create_view('combined', :'query', watermark_delay => '0', keep_last => 4,
                                keep_within => '10 s', keep_near => 'v', keep_distance => 4);
CREATE VIEW progress AS
SELECT span(window_start, window_end), l.rows AS last, w.rows AS within, n.rows AS near,
       c.rows AS combined, l.is_partial
FROM last_live l JOIN within_live w USING (window_start, window_end)
JOIN near_live n USING (window_start, window_end) JOIN combined_live c USING (window_start, window_end)
ORDER BY 1;

-- Each window is judged by itself, across its slices. Both limits are exclusive.
INSERT INTO events VALUES (t(18), 1), (t(13), 2), (t(4), 3), (t(14), 4), (t(9), 5), (t(8), 4);
SELECT windowstream.sync() \gset
TABLE progress;

-- A late row is the last by arrival, and revises what has fired.
INSERT INTO events VALUES (t(1), 1.5);
SELECT windowstream.sync() \gset
SELECT * FROM progress WHERE NOT is_partial;

-- Nothing is near a NULL, so the aggregates see no row.
INSERT INTO events VALUES (t(1), NULL);
SELECT windowstream.sync() \gset
SELECT count, rows FROM near;
DROP VIEW progress;
SELECT count(windowstream.drop_view(view_name)) FROM windowstream.views \gset

-- keep_last holds no more rows than it needs, and a view with no evictor holds none.
\set query 'SELECT sum(v) FROM events GROUP BY windowstream.tumble(ts, ''1 day'')'
SELECT windowstream.create_view('last', :'query', keep_last => 10),
       windowstream.create_view('within', :'query', keep_within => '1 day'),
       windowstream.create_view('plain', :'query');
INSERT INTO events SELECT t(i), i FROM generate_series(1, 20000) i;
SELECT windowstream.sync() \gset
SELECT view_name, state_bytes < 20000 AS is_small FROM windowstream.stats ORDER BY view_name::text;
SELECT sum FROM last_live;

CALL test.leave();
