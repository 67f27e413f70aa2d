-- A read of a live view computes only what it asks for, and EXPLAIN shows that.
CALL test.enter('live_plans');
\set ECHO none
\getenv checkout PG_ABS_SRCDIR
\i :checkout/test/lib/live_reads.sql
\set ECHO all
SET jit = off;
CREATE TABLE events (ts timestamptz, k int, side text, v int);
SELECT windowstream.create_view('sliding', $$ SELECT k, sum(v) FROM events
    GROUP BY k, hop(ts, '1 min', '5 min') $$) \gset
SELECT windowstream.create_view('sided', $$ SELECT date_trunc('minute', ts, 'Asia/Kathmandu') AS minute,
    k, side, sum(v) FROM events GROUP BY 1, ROLLUP (k, side) $$, correct_within => '1 day') \gset
SELECT windowstream.create_view('top', $$ SELECT k, side, sum(v) FROM events
    GROUP BY k, side, tumble(ts, '1 min') ORDER BY 3 DESC LIMIT 2 $$, limit_by => '{side}') \gset
SELECT windowstream.create_view('counted', $$ SELECT k, sum(v) FROM events
    GROUP BY k, count_window(ts, 10) $$) \gset
SELECT windowstream.create_view('follower', $$ SELECT k, side, grouping_set AS s, sum(sum) FROM sided
    GROUP BY 1, 2, 3, tumble(window_time, '1 hour') $$) \gset
INSERT INTO events VALUES (t(0), 1, 'left', 1), (t(540), 1, 'left', 1);
INSERT INTO events SELECT t(630), k, side, k FROM generate_series(1, 2000) k, unnest('{left,right}'::text[]) side;
SELECT windowstream.sync() \gset
CALL copy_live('sliding');

CREATE FUNCTION scan_of(query text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    line text;
BEGIN
    FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
        RETURN QUERY SELECT ltrim(line, ' ->') WHERE line ~ 'Custom Scan|View:|Window Cond';
    END LOOP;
END $$;
SELECT scan_of($$SELECT * FROM sliding_live
    WHERE (k = 1 AND sum > 0 OR k = 2) AND window_end > now() - interval '1 h' AND k % 2 = 0$$);
SELECT scan_of('SELECT * FROM top_live WHERE k = 1');

SELECT source, keys, windows FROM unnest(ARRAY[
    $$sliding_live$$,
    $$sliding_live WHERE k = 7$$,
    $$sliding_live WHERE k IN (7, 8, 7, -1) AND window_start = t(480)$$,
    $$sliding_live WHERE k < 11$$,
    $$sliding_live WHERE window_end = t(720)$$,
    $$sliding_live WHERE window_start = t(300)$$,
    $$sliding_live WHERE window_time < t(600)$$,
    $$sided_live WHERE k = 7$$,
    $$sided_live WHERE k = 7 AND side = 'left'$$,
    $$sided_live WHERE k = 7 AND side IS NULL$$,
    $$sided_live WHERE minute = t(540)$$,
    $$top_live WHERE k = 7$$,
    $$top_live WHERE side = 'left'$$,
    $$counted_live WHERE k = 7$$,
    $$follower_live WHERE k = 7 AND side = 'left' AND s = 0$$,
    $$follower_live WHERE window_end <= t(0)$$]) source, work_of('SELECT * FROM ' || source);

-- Parameters of a generic plan.
SET plan_cache_mode = force_generic_plan;
PREPARE by_key (int8, timestamptz) AS
SELECT k, sum FROM sliding_live WHERE ($1 IS NULL OR k = $1) AND window_start = $2;
SELECT scan_of('EXECUTE by_key(7, t(600))');
SELECT arguments, keys, windows
FROM unnest(ARRAY['7, t(600)', 'NULL, t(600)', '7, NULL', '7, t(0)']) arguments,
     work_of(format('EXECUTE by_key(%s)', arguments));
EXECUTE by_key(7, t(600));

-- The plan goes by the view's query as it is when the plan runs.
PREPARE best AS SELECT side, sum FROM top_live WHERE k = 1998 ORDER BY 1;
EXECUTE best;
SELECT windowstream.replace_view('top', $$ SELECT k, side, sum(v) FROM events
    GROUP BY k, side, tumble(ts, '1 min') ORDER BY 3 DESC LIMIT 3 $$) \gset
EXECUTE best;
RESET plan_cache_mode;

-- A join with a few rows looks its keys up. Many probes give way to one read of everything.
CREATE TABLE wanted AS SELECT k::int8 FROM generate_series(5, 7) k;
ANALYZE wanted, sliding;
SELECT scan_of('SELECT * FROM wanted w LEFT JOIN sliding_live l ON l.k = w.k + 1');
SELECT probes, keys, windows FROM work_of('SELECT * FROM wanted JOIN sliding_live USING (k)');
SELECT probes, keys, windows FROM work_of('SELECT * FROM wanted w LEFT JOIN sliding_live l ON l.k = w.k + 1');
\set many 'SELECT i, (SELECT sum(sum) FROM @ WHERE k = i % 2100) FROM generate_series(1::int8, 5000) i'
SELECT probes, keys < 2100 AS reads_once FROM work_of(replace(:'many', '@', 'sliding_live'));
CREATE INDEX ON sliding_copy (k);
SELECT differs('sliding', :'many');

-- Rows beyond work_mem go to a file. Cursors go both ways, also through that.
SET work_mem = '64kB';
SELECT differs('sliding', :'many');
CREATE FUNCTION both_ways(query text, OUT nrows int, OUT agree boolean) LANGUAGE plpgsql AS $$
DECLARE
    rows refcursor;
    found_row record;
    forth text[];
    back text[];
BEGIN
    OPEN rows SCROLL FOR EXECUTE query;
    LOOP
        FETCH rows INTO found_row;
        EXIT WHEN NOT FOUND;
        forth := array_append(forth, found_row::text);
    END LOOP;
    FOR place IN REVERSE cardinality(forth) .. 1 LOOP
        FETCH PRIOR FROM rows INTO found_row;
        back[place] := found_row::text;
    END LOOP;
    MOVE PRIOR FROM rows;
    FETCH rows INTO found_row;
    SELECT cardinality(forth), forth = back AND found_row::text = forth[1] INTO nrows, agree;
END $$;
SELECT * FROM both_ways('SELECT * FROM sliding_live WHERE k = 7');
SELECT * FROM both_ways('SELECT k, side FROM sided_live');
RESET work_mem;

-- A reader's function sees no row that the view leaves out, and never runs as the owner.
SELECT windowstream.create_view('large', $$ SELECT k, sum(v) FROM events
    GROUP BY k, tumble(ts, '1 min') HAVING sum(v) > 3998 $$) \gset
SELECT windowstream.sync() \gset
CREATE ROLE regress_reader;
GRANT USAGE ON SCHEMA live_plans TO regress_reader;
GRANT SELECT ON large_live TO regress_reader;
CREATE FUNCTION seen(k int) RETURNS int STABLE COST 0.01 LANGUAGE plpgsql AS $$
BEGIN
    RAISE WARNING '% sees %', current_user, k;
    RETURN k;
END $$;
CREATE VIEW guarded WITH (security_barrier) AS SELECT k FROM sliding_live WHERE k = 3 AND window_start = t(600);
GRANT SELECT ON guarded TO regress_reader;
SET ROLE regress_reader;
SELECT k FROM large_live WHERE seen(k) > 0 AND 1 / (k - 5) = 0;
SELECT k FROM guarded WHERE seen(k) > 0;
SELECT k FROM large_live WHERE k = current_setting('max_identifier_length')::int - 63 + 2000
                           AND (k = 1 OR current_user = 'regress_reader');
RESET ROLE;
REVOKE EXECUTE ON FUNCTION windowstream.open_windows FROM PUBLIC;
SET ROLE regress_reader;
SELECT k FROM large_live WHERE k = 2000;
RESET ROLE;
GRANT EXECUTE ON FUNCTION windowstream.open_windows TO PUBLIC;

-- A direct call may take whole rows, and a result may have columns of the user's.
ALTER TABLE large ADD gone int, ADD note text;
ALTER TABLE large DROP gone;
\set call 'windowstream.open_windows((SELECT r.*::large FROM large r WHERE false))'
SELECT k, note FROM :call WHERE k = 2000;
SELECT to_jsonb(w)->'sum' AS sum FROM :call w WHERE k = 2000;
SELECT k FROM wanted JOIN LATERAL (SELECT FROM :call w WHERE w.k = 2000 AND w IS DISTINCT FROM NULL) l ON k = 5;
SELECT count(*) FROM wanted, :call w WHERE w.k > wanted.k AND wanted.k::text < w::text IS NOT NULL;
SELECT ordinality FROM :call WITH ORDINALITY WHERE k = 2000;

-- A trigger that the view's own batch has called sees each window of its key once.
CREATE TABLE noted (k int, windows bigint, total numeric);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO noted SELECT NEW.k, count(*), sum(sum) FROM sliding_live WHERE k = NEW.k;
    RETURN NULL;
END $$;
CREATE TRIGGER note AFTER INSERT ON sliding FOR EACH ROW WHEN (NEW.k IN (7, 8)) EXECUTE FUNCTION note();
INSERT INTO events VALUES (t(640), 7, 'left', 100), (t(670), 9999, 'left', 0);
SELECT windowstream.sync() \gset
SELECT * FROM noted ORDER BY k;

CALL test.leave();
DROP ROLE regress_reader;
