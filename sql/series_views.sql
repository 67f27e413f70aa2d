-- The time-series aggregates in views give what they give in plain SQL, which series.sql checks.
CALL test.enter('series_views');

CREATE TYPE mood AS ENUM ('sad', 'glad', 'calm');
CREATE TYPE spot AS (mood mood, x int);
CREATE DOMAIN word AS text CHECK (VALUE <> '');
CALL create_nocase();
CREATE TABLE events (id int PRIMARY KEY, ts timestamptz, k int, at timestamptz, day date, v int,
                     n numeric, w word COLLATE nocase, note text, mood mood, doc json, p point);

-- Rows come out of order. "at" is unrelated to the event time, and is often null or repeated.
CREATE PROCEDURE send(first int, last int) LANGUAGE sql AS $$
    INSERT INTO events
    SELECT id, t(id / 4.0 - pick(id, 1, 12)), id % 3, t(nullif(pick(id, 2, 9), 0)),
           date '2024-01-01' + pick(id, 3, 20), v, round(v / 10, id % 3),
           ('{a, A, b, B}'::text[])[1 + v % 4], repeat(md5(v::text), 1 + (id % 9 / 8) * 3000),
           (enum_range(NULL::mood))[1 + v % 3], to_json(v), point(v, 1)
    FROM generate_series(first, last) id, LATERAL (SELECT nullif(pick(id, 4, 30), 0)) r(v)
$$;
SELECT format('SELECT k, %s FROM events GROUP BY k, windowstream.', string_agg(
           format('%s AS a%s', regexp_replace(a, '(first|last|increase|time_weighted_avg|locf)\(',
                                              'windowstream.\1('), n), ', ')) AS every_type
FROM unnest(ARRAY[
    'first(v, ts)', 'last(v, at)', 'first(v::int2, day)', 'last(v > 9, day::timestamp)',
    'first(v / 7.0::float8, at)', 'last(n, at)', 'first(w, at)', 'last(w COLLATE "C", at)',
    'md5(last(note, at))', 'first(mood, at)', 'last((mood, v)::spot, at)', 'first(ARRAY[mood], at)',
    'last(doc, at)', 'first(p, at)', 'first(ROW(doc, v), at)::text', 'last(''x'', at)',
    'last(100 / (id % 5), at) FILTER (WHERE id % 5 > 0)', 'first(DISTINCT v, at)',
    'increase(v, ts)', 'increase(v + 9000000000000000000, at)', 'increase(n, day)',
    'time_weighted_avg(v, ts)', 'time_weighted_avg(n, at) FILTER (WHERE v > 25)',
    'locf(v ORDER BY id)']) WITH ORDINALITY u(a, n) \gset

CALL send(1, 100);
CALL create_view('tumbling', :'every_type' || $$tumble(ts, '10 s')$$, '3 s', '15 s');
CALL create_view('hopping', :'every_type' || $$hop(ts, '4 s', '30 s')$$, '3 s', '15 s');
CALL create_view('sessions', :'every_type' || $$session(ts, '1.5 s')$$, '3 s', '15 s');
CALL create_view('trailing_rows', :'every_type' || $$rolling(ts, '6 s')$$, '3 s', '15 s');
SET windowstream.fast_paths = off;
CALL create_view('general', :'every_type' || $$hop(ts, '10 s', '30 s')$$, '3 s', '15 s');
RESET windowstream.fast_paths;
INSERT INTO definitions
SELECT windowstream.create_view('evicting', query, keep_last => 1000, allowed_lateness => '15 s'), query
FROM concat(:'every_type', $$tumble(ts, '20 s')$$) query;

-- A cascade, written without the prefix.
SELECT windowstream.create_view('candles', $$
    SELECT k, first(n, ts) AS open, last(n, ts) AS close FROM events GROUP BY k, tumble(ts, '5 s')
$$, allowed_lateness => '15 s'), windowstream.create_view('long_candles', $$
    SELECT k, first(open, window_start) AS open, last(close, window_start) AS close
    FROM candles GROUP BY k, tumble(window_time, '20 s') $$);
SELECT windowstream.sync();
CALL send(101, 150);
CALL send(151, 200);
SELECT * FROM differences();
CALL send(201, 300);
SELECT * FROM differences(finish => true);
SELECT windowstream.advance_watermark('candles', 'infinity'), windowstream.sync('long_candles');
SELECT diff('SELECT window_start, k, open, close FROM long_candles', $$
    SELECT lower(windowstream.tumble(ts, '20 s')), k, windowstream.first(n, ts), windowstream.last(n, ts)
    FROM events GROUP BY 1, 2 $$);
SELECT count(*) FROM windowstream.verify('hopping');
UPDATE hopping SET a1 = -1 WHERE k = 1 AND window_start = t(0);
SELECT count(*) FROM windowstream.verify('hopping');
SELECT count(*) > 0 FROM windowstream.reconcile('hopping');
SELECT count(*) FROM windowstream.verify('hopping');
DROP TABLE events CASCADE;

-- first() and last() keep one value, however many rows come. The others keep 16 bytes of each.
CREATE TABLE ticks (id int PRIMARY KEY, ts timestamptz, v int);
INSERT INTO definitions
SELECT windowstream.create_view(name, query, correct_within => '1 day'), query
FROM (VALUES ('ends', 'windowstream.first(v, ts), windowstream.last(v::text, ts)'),
             ('rises', 'windowstream.increase(v, ts)')) v(name, list),
     format($$SELECT %s FROM ticks GROUP BY windowstream.tumble(ts, '1 hour')$$, list) query;
SELECT windowstream.sync();
INSERT INTO ticks SELECT i, t(i / 10.0), i FROM generate_series(1, 20000) i;
SELECT * FROM differences();
SELECT view_name, state_bytes < 100000 AS is_small, state_bytes < 20000 * 24 AS is_compact
FROM windowstream.stats ORDER BY view_name::text;

-- Corrections, in the middle and at both ends.
DELETE FROM ticks WHERE id = 500;
UPDATE ticks SET v = 0 WHERE id = 600;
SELECT * FROM differences();
DELETE FROM ticks WHERE id = 1;
SELECT * FROM differences();
UPDATE ticks SET ts = t(7) WHERE id = 20000;
SELECT * FROM differences(finish => true);
SELECT first, last, increase FROM ends, rises;

-- Only the loss of the row at an end makes a view read the table: here once, when 8 rows are left.
CREATE TABLE unread (ts timestamptz, v int);
SELECT windowstream.create_view('taken_back', $$
    SELECT first(v, ts), last(v::text, ts) FROM unread GROUP BY tumble(ts, '1 hour')
$$, correct_within => '1 day');
SELECT windowstream.sync('taken_back');
INSERT INTO unread SELECT t(i), i FROM generate_series(1, 10) i;
DELETE FROM unread WHERE ctid = '(0, 5)';
SELECT windowstream.sync('taken_back');
DELETE FROM unread WHERE ctid = '(0, 10)';
SELECT windowstream.sync('taken_back');
CALL wait_for($$ pg_stat_get_tuples_returned('unread'::regclass) > 0 $$);
SELECT first, last, pg_stat_get_tuples_returned('unread'::regclass) AS rows_read FROM taken_back_live;

-- A user's aggregate of the same name stays the user's, even in our schema.
CREATE FUNCTION add_value(int, int, timestamptz) RETURNS int IMMUTABLE RETURN $1 + $2;
CREATE AGGREGATE first(int, timestamptz) (STYPE = int, SFUNC = add_value, INITCOND = 0);
CREATE AGGREGATE windowstream.last(int, timestamptz) (STYPE = int, SFUNC = add_value, INITCOND = 0);
SELECT windowstream.create_view('own', $$
    SELECT first(v, ts), last(v, ts), last(v::text, ts) AS ours FROM ticks WHERE id < 5
    GROUP BY tumble(ts, '1 hour') $$);
SELECT windowstream.sync('own');
SELECT first, last, ours FROM own_live;

CALL test.leave();
