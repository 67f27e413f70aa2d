-- Views of every kind of state over user-defined types, for the tests that move or break them.
-- The dropped column and type make a restored database differ in attribute numbers and OIDs.
SET client_min_messages = warning;
CREATE TYPE discarded AS ENUM ('a', 'b', 'c');
DROP TYPE discarded;
CREATE TYPE mood AS ENUM ('sad', 'glad');
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad';
CREATE TYPE spot AS (x int, mood mood);
CREATE DOMAIN cents AS numeric(8, 2);
CREATE AGGREGATE either(int) (STYPE = int, SFUNC = int4or, COMBINEFUNC = int4or);

CREATE TABLE events (gone int, id int PRIMARY KEY, ts timestamptz, mood mood, place spot,
                     moods mood[], price cents, note text) PARTITION BY HASH (id);
CREATE TABLE events_0 PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE events_1 PARTITION OF events FOR VALUES WITH (MODULUS 2, REMAINDER 1);
ALTER TABLE events DROP COLUMN gone;

-- One transaction of rows, spread over the next 15 seconds and up to 2 seconds out of order.
CREATE PROCEDURE send(n int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT id, t(start + i * 15.0 / n - pick(id, 1, 3)), mood, (id % 2, mood)::spot,
           ARRAY[mood, 'sad'], pick(id, 3, 10000) / 100.0, nullif(repeat('n', id % 9), '')
    FROM (SELECT coalesce(max(id), 0) AS last, coalesce(s(max(ts)), 0) AS start FROM events) e,
         generate_series(1, n) i,
         LATERAL (SELECT last + i AS id) a,
         LATERAL (SELECT (enum_range(NULL::mood))[pick(id, 2, 4)] AS mood) b
$$;

CALL send(100);
CALL create_view('tumbling', $$
    SELECT mood, count(*) AS n, sum(price) AS total, max(note), either(id), max(moods) AS moods
    FROM events GROUP BY mood, windowstream.tumble(ts, '10 s') $$, '5 s');
CALL create_view('sliding', $$
    SELECT place, count(DISTINCT mood), stddev(price), avg(id::float8), min(mood),
           percentile_disc(0.5) WITHIN GROUP (ORDER BY price)
    FROM events GROUP BY place, windowstream.hop(ts, '10 s', '30 s') $$, '1 s', '20 s');
CALL create_view('running', $$
    SELECT note, sum(id), string_agg(mood::text, '' ORDER BY id) FROM events WHERE id % 5 = 0
    GROUP BY note, windowstream.cumulate(ts, '10 s', '1 minute') $$, '5 s');
CALL create_view('visits', $$
    SELECT id % 40 AS visitor, count(*), max(price) FROM events
    GROUP BY id % 40, windowstream.session(ts, '4 s') $$, '5 s', '10 s');
INSERT INTO definitions
SELECT windowstream.create_view('minutes', query), query
FROM (VALUES ($$ SELECT mood, sum(n) AS n, sum(total) AS total FROM tumbling
                 GROUP BY mood, windowstream.tumble(window_time, '1 minute') $$)) q(query);
INSERT INTO definitions
SELECT windowstream.create_view(name, query, partition_every => '20 s'), query
FROM (VALUES ('parted', $$ SELECT mood, sum(n) AS n FROM tumbling
                           GROUP BY mood, windowstream.tumble(window_time, '10 s') $$),
             ('of_parted', $$ SELECT sum(n) AS n FROM parted
                              GROUP BY windowstream.tumble(window_time, '30 s') $$)) q(name, query);
SELECT windowstream.sync();
CALL send(100);
CALL send(100);
SELECT windowstream.sync();

-- Leaves windows open, and rows queued for one view, in a small transaction and a large one.
CREATE PROCEDURE leave_work() LANGUAGE plpgsql AS $$
BEGIN
    PERFORM windowstream.pause('sliding');
    COMMIT;
    CALL send(10);
    COMMIT;
    CALL send(600);
    COMMIT;
    PERFORM windowstream.sync('tumbling');
END $$;
