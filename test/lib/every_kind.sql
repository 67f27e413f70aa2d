-- A view of every kind, and what users build around them, for the tests of upgrades. It must run
-- on every release in test/releases: put what came later behind a test of the extension's version.
-- It needs wal_level = logical, and the roles analyst and dashboard.
SET client_min_messages = warning;

CREATE TYPE mood AS ENUM ('sad', 'glad');
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'glad';
CREATE TYPE spot AS (x int, mood mood);
CREATE DOMAIN cents AS numeric(8, 2);
DO $$
BEGIN
    CREATE COLLATION letters (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
EXCEPTION WHEN feature_not_supported THEN
    CREATE COLLATION letters FROM "C";
END $$;

-- Users' aggregates: a state by value and one by reference, with and without a combine function.
CREATE AGGREGATE either(int) (STYPE = int, SFUNC = int4or, COMBINEFUNC = int4or);
CREATE FUNCTION add_pair(state numeric[], x numeric) RETURNS numeric[] IMMUTABLE STRICT
RETURN ARRAY[state[1] + 1, state[2] + x];
CREATE FUNCTION join_pairs(a numeric[], b numeric[]) RETURNS numeric[] IMMUTABLE STRICT
RETURN ARRAY[a[1] + b[1], a[2] + b[2]];
CREATE AGGREGATE pair(numeric)
    (STYPE = numeric[], SFUNC = add_pair, COMBINEFUNC = join_pairs, INITCOND = '{0,0}');
CREATE AGGREGATE lone_pair(numeric) (STYPE = numeric[], SFUNC = add_pair, INITCOND = '{0,0}');
CREATE FUNCTION band(price numeric) RETURNS int IMMUTABLE LANGUAGE plpgsql
AS $$ BEGIN RETURN price::int / 25; END $$;

CREATE TABLE names (k int PRIMARY KEY, name text NOT NULL);
INSERT INTO names SELECT k, 'name ' || k FROM generate_series(0, 3) k;

CREATE TABLE events (gone int, id int PRIMARY KEY, ts timestamptz, wall timestamp, k int NOT NULL,
                     word text, mood mood, place spot, moods mood[], price cents, ratio float8,
                     doc jsonb, note text);
ALTER TABLE events DROP COLUMN gone;
CREATE TABLE parted (id int, ts timestamptz, k int, price numeric) PARTITION BY RANGE (id);
CREATE TABLE parted_early PARTITION OF parted FOR VALUES FROM (0) TO (3000);
CREATE TABLE parted_later PARTITION OF parted FOR VALUES FROM (3000) TO (6000);
CREATE TABLE crowd (ts timestamptz, who text, n int);

-- Round r has 25 seconds of event time, in five steps. Rows are up to 12 seconds out of order.
CREATE FUNCTION rows_of(r int, step int) RETURNS SETOF events LANGUAGE sql AS $$
    SELECT id, ts, ts AT TIME ZONE 'UTC', pick(id, 2, 5),
           ('{a,A,á,b,B,Z}'::text[])[pick(id, 3, 7)], mood, (id % 2, mood)::spot, ARRAY[mood, 'sad'],
           (pick(id, 5, 10000) / 100.0)::cents, pick(id, 6, 1000) / 8.0,
           jsonb_build_object('kind', id % 3),
           CASE WHEN id % 50 = 0 THEN repeat(md5(id::text), 400) ELSE repeat('n', id % 9) END
    FROM generate_series(r * 1000 + step * 100, r * 1000 + step * 100 + 29) id,
         LATERAL (SELECT t(r * 25 + step * 5 - pick(id, 1, 12000) / 1000.0),
                         (enum_range(NULL::mood))[pick(id, 4, 4)]) x(ts, mood)
$$;

-- The clock is ahead of the real one, so that a restart closes no window that goes by it.
CREATE FUNCTION set_time(seconds int) RETURNS void
RETURN windowstream.set_clock(timestamptz '2100-01-01Z' + seconds * interval '1 second');

CREATE PROCEDURE send_step(r int, step int) LANGUAGE sql AS $$
    INSERT INTO events SELECT * FROM rows_of(r, step);
    INSERT INTO parted SELECT id, ts, k, price FROM rows_of(r, step);
    INSERT INTO crowd SELECT t(r), md5((n % 12000)::text), n
    FROM generate_series(r * 5000, r * 5000 + 4999) n WHERE step = 0;
$$;

CREATE PROCEDURE send_round(r int) LANGUAGE plpgsql AS $$
BEGIN
    FOR step IN 0..4 LOOP
        CALL send_step(r, step);
        COMMIT;
    END LOOP;
END $$;

-- "exact" views leave no row out, and are also compared with GROUP BY.
CREATE PROCEDURE add_view(name text, query text, options text DEFAULT NULL,
                          exact boolean DEFAULT false) LANGUAGE plpgsql AS $$
DECLARE
    made regclass;
BEGIN
    EXECUTE format('SELECT windowstream.create_view(%L, %L%s)', name, query, ', ' || options)
    INTO made;
    INSERT INTO definitions SELECT made, query WHERE exact;
END $$;

SELECT set_time(0);
CALL send_round(0);

-- Windows, with each kind of aggregate state.
CALL add_view('native', $$
    SELECT k, count(*) AS n, count(word) AS words, sum(id) AS ids, sum(id::bigint) AS big,
           sum(price) AS total, avg(price) AS mean, avg(id) AS mean_id, min(ts), max(price),
           sum(ratio) AS ratios, var_samp(ratio), stddev(price), var_pop(id), bool_or(id % 7 = 0)
    FROM events GROUP BY k, windowstream.tumble(ts, '10 s') $$,
    $$ allowed_lateness => '15 s' $$, exact => true);
CALL add_view('running', $$
    SELECT mood, max(note), min(moods), either(id), pair(price), corr(ratio, id), bit_xor(id),
           sum(ts - t(0)) AS spent, avg(ts - t(0)) AS mean_spent, range_intersect_agg(int4range(k, 9))
    FROM events GROUP BY mood, windowstream.hop(ts, '10 s', '40 s') $$, exact => true);
CALL add_view('kept', $$
    SELECT place, count(DISTINCT word), lone_pair(price), array_agg(mood ORDER BY id),
           percentile_disc(0.5) WITHIN GROUP (ORDER BY price), md5(string_agg(note, '' ORDER BY id)),
           jsonb_agg(doc ORDER BY id) FILTER (WHERE k = 1)
    FROM events GROUP BY place, windowstream.cumulate(ts, '20 s', '1 minute') $$, exact => true);
CALL add_view('sessions', $$
    SELECT id % 30 AS visitor, count(*), max(price), pair(price), count(DISTINCT k) AS kinds
    FROM events GROUP BY id % 30, windowstream.session(ts, '6 s') $$, exact => true);
CALL add_view('split_sessions', $$
    SELECT k, sum(price) FROM events
    GROUP BY k, windowstream.session(ts, '3 s', split_every => '1 minute') $$, exact => true);
CALL add_view('counted', $$
    SELECT k, sum(price), array_agg(id ORDER BY id) FROM events
    GROUP BY k, windowstream.count_window(ts, 17, 7) $$);
CALL add_view('global', $$
    SELECT id % 40 AS visitor, count(*), max(word) FROM events
    GROUP BY 1, windowstream.global_window(ts, price > 90) $$, $$ state_ttl => '8 s' $$);
CALL add_view('monthly', $$
    SELECT count(*), sum(price) FROM events
    GROUP BY windowstream.tumble(ts, '1 month', time_zone => 'Asia/Tokyo') $$, exact => true);
SET TimeZone = 'America/New_York';
CALL add_view('by_wall_clock', $$
    SELECT to_char(ts, 'HH24') AS hour, count(*) FROM events
    GROUP BY 1, windowstream.tumble(wall, '20 s') $$);
RESET TimeZone;
CALL add_view('committed', $$
    SELECT k, count(*) FROM events GROUP BY k, windowstream.tumble(windowstream.commit_time(), '20 s') $$);
CALL add_view('processed', $$
    SELECT count(*) FROM events
    GROUP BY windowstream.hop(windowstream.processing_time(), '10 s', '30 s') $$);

-- Keys. Which spelling of equal keys a result shows is not promised, so the first is lower case.
CALL add_view('by_letter', $$
    SELECT (CASE WHEN id < 30 THEN translate(lower(word), 'á', 'a') ELSE word END) COLLATE letters
               AS letter, count(*)
    FROM events GROUP BY 1, windowstream.tumble(ts, '1 hour') $$);
CALL add_view('by_values', $$
    SELECT word, round(price / 40, 0) AS tier, doc, moods, band(price), count(*) FROM events
    GROUP BY word, round(price / 40, 0), doc, moods, band(price), windowstream.tumble(ts, '1 minute')
$$, exact => true);
CALL add_view('by_primary_key', $$
    SELECT id, word, count(*) FROM events WHERE k = 0 GROUP BY id, windowstream.tumble(ts, '30 s') $$);

-- Options. With no lateness, the disorder puts rows in quarantine.
\set sums 'SELECT k, count(*), sum(price) FROM events GROUP BY k, windowstream.tumble(ts, ''30 s'')'
CALL add_view('hasty', :'sums',
              $$ watermark_delay => '0', allowed_lateness => '0', quarantine_columns => '{word}' $$);
CALL add_view('early_by_clock', :'sums', $$ emit_every => '10 s' $$, exact => true);
CALL add_view('early_by_watermark', :'sums', $$ emit_every_event_time => '7 s' $$, exact => true);
CALL add_view('early_by_rows', :'sums', 'emit_every_rows => 4', exact => true);
CALL add_view('last_rows', :'sums', 'keep_last => 5');
CALL add_view('recent_rows', :'sums', $$ keep_within => '6 s' $$);
CALL add_view('near_rows', :'sums', $$ keep_near => 'ratio', keep_distance => 30 $$);
CALL add_view('by_writer', :'sums',
              $$ watermark_by => 'word', idle_timeout => '1 day', allowed_lateness => '0' $$);
CALL add_view('adaptive', :'sums', $$ watermark_delay => '0', max_watermark_delay => '1 minute',
                                      allowed_lateness => '0', delay_quantile => 0.8 $$);
CALL add_view('fresh_only', :'sums', $$ backfill => false, retention => '1 day' $$);
CALL add_view('top', :'sums' || ' HAVING count(*) > 1 ORDER BY sum(price) DESC, k LIMIT 2');
CALL add_view('top_of_each', $$
    SELECT mood, k, count(*) FROM events GROUP BY mood, k, windowstream.hop(ts, '15 s', '30 s')
    ORDER BY count(*) DESC FETCH FIRST 1 ROW WITH TIES $$, $$ limit_by => '{mood}' $$);
CALL add_view('joined', $$
    SELECT name, sum(100 / (id % 97)) FROM events JOIN names USING (k)
    GROUP BY name, windowstream.tumble(ts, '20 s') $$);
CALL add_view('left_joined', $$
    SELECT name, count(*) FROM events LEFT JOIN names USING (k)
    GROUP BY name, windowstream.tumble(ts, '20 s') $$);
CALL add_view('paused', :'sums', exact => true);
SET windowstream.fast_paths = off;
CALL add_view('plain_paths', $$
    SELECT k, count(*), sum(price), avg(id), min(ts), stddev(price) FROM events
    GROUP BY k, windowstream.hop(ts, '10 s', '30 s') $$, exact => true);
RESET windowstream.fast_paths;

-- Streams.
CALL add_view('minutes', $$
    SELECT k, sum(n) AS n, sum(total) AS total FROM native
    GROUP BY k, windowstream.tumble(window_time, '1 minute') $$);
CALL add_view('of_minutes', $$
    SELECT sum(n) FROM minutes GROUP BY windowstream.hop(window_time, '1 minute', '2 minutes') $$);
CALL add_view('partitioned', $$
    SELECT k, count(*), sum(price) FROM parted GROUP BY k, windowstream.tumble(ts, '30 s') $$,
    exact => true);
CALL add_view('spilled', $$
    SELECT who, count(*), max(n::text), count(DISTINCT n) AS kinds FROM crowd
    GROUP BY who, windowstream.tumble(ts, '1 hour') $$);
CALL add_view('decoded', $$
    SELECT mood, count(*), pair(price) FROM events GROUP BY mood, windowstream.hop(ts, '10 s', '30 s')
$$, $$ source => 'logical' $$, exact => true);

-- An ordinary role's view, and grants on it and on the extension's objects.
GRANT SELECT, TRIGGER ON events TO analyst;
CREATE SCHEMA reports AUTHORIZATION analyst;
REVOKE SELECT ON windowstream.stats_history FROM PUBLIC;
GRANT SELECT ON windowstream.stats_history TO analyst WITH GRANT OPTION;
GRANT SELECT (view_name) ON windowstream.stats TO dashboard;
REVOKE EXECUTE ON FUNCTION windowstream.create_view, windowstream.diagnose FROM PUBLIC;
GRANT EXECUTE ON FUNCTION windowstream.create_view, windowstream.diagnose TO analyst;
SET ROLE analyst;
CALL add_view('reports.sales', :'sums', exact => true);
SELECT windowstream.grant_read('reports.sales', 'dashboard');
CREATE INDEX ON reports.sales (k);
CREATE VIEW reports.totals AS SELECT k, sum(count) AS n FROM reports.sales_live GROUP BY k;
RESET ROLE;
COMMENT ON VIEW native_live IS 'a user''s comment';
COMMENT ON COLUMN native_live.n IS 'another';

-- What depends on the extension's objects must neither stop an upgrade nor be dropped by it.
CREATE VIEW health AS SELECT * FROM windowstream.stats JOIN windowstream.views USING (view_name);
CREATE VIEW trend AS SELECT * FROM windowstream.stats_history;
CREATE VIEW wal_kept AS SELECT * FROM windowstream.slots;
CREATE VIEW findings AS SELECT * FROM windowstream.diagnose('native');
CREATE VIEW waiting AS SELECT * FROM windowstream.backlog('paused');
CREATE FUNCTION open_rows() RETURNS SETOF native_live
BEGIN ATOMIC SELECT * FROM native_live WHERE NOT is_final; END;
CREATE FUNCTION state_of(s windowstream.stats) RETURNS text RETURN s.state;
CREATE FUNCTION make_view(name text, query text) RETURNS regclass
RETURN windowstream.create_view(name, query, watermark_delay => '1 s');

-- All that the views show, as text, less the times at which rows were written.
CREATE FUNCTION contents(view regclass) RETURNS SETOF text LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($q$
        SELECT 'live ' || (to_jsonb(r) - 'emitted_at')::text FROM %s r
        UNION ALL
        SELECT 'result ' || (to_jsonb(r) - 'emitted_at')::text FROM %s r
        WHERE NOT is_partial OR $1 <> 'early_by_clock'::regclass
        UNION ALL
        SELECT concat_ws(' ', 'quarantine', reason, event_time, watermark, source_row -> 'id') FROM %s
        UNION ALL
        SELECT concat_ws(' ', 'counters', rows_read, rows_quarantined, watermark, closed_until)
        FROM windowstream.stats WHERE view_name = $1
    $q$, part(view, '_live'), view, part(view, '_quarantine')) USING view;
END $$;
