-- <name>_live behaves as any view does, in DDL and in rights.
CALL test.enter('live_as_a_view');
CREATE ROLE regress_dash;
CREATE ROLE regress_middle;
GRANT USAGE, CREATE ON SCHEMA live_as_a_view TO regress_dash, regress_middle;
CREATE DOMAIN sku AS text;
CREATE TABLE events (ts timestamptz, r sku, v int);
SELECT windowstream.create_view('a', $$ SELECT r, sum(v) FROM events
    GROUP BY r, windowstream.tumble(ts, '1 min') $$) \gset
SELECT windowstream.create_view('local', $$ SELECT sum(v) FROM events
    GROUP BY windowstream.tumble(ts::timestamp, '1 min') $$) \gset
SELECT windowstream.create_view('counted', $$ SELECT r, sum(v) FROM events
    GROUP BY r, windowstream.count_window(ts, 5) $$) \gset
INSERT INTO events VALUES (t(1), 'a', 1), (t(200), 'a', 2);
SELECT windowstream.sync() \gset

ALTER DOMAIN sku ADD CHECK (VALUE <> 'x');
ALTER DOMAIN sku SET NOT NULL;
ALTER TABLE a ADD note text, ADD flag bool DEFAULT false, ADD id bigserial,
              ADD twice bigint GENERATED ALWAYS AS (sum * 2) STORED;
ALTER TABLE a ALTER note TYPE varchar(10);
INSERT INTO events VALUES (t(400), 'a', 4);
SELECT windowstream.sync() \gset
SELECT sum, flag, id, twice FROM a ORDER BY 1;
ALTER TABLE a DROP note;
SELECT sum, is_partial, is_final FROM a_live ORDER BY 1;

-- A granted view over it, a column grant, and a definer's function.
CREATE VIEW board AS SELECT sum, is_final FROM a_live UNION ALL SELECT sum, is_final FROM counted_live;
CREATE VIEW invoked WITH (security_invoker) AS SELECT sum FROM a_live;
CREATE FUNCTION total() RETURNS numeric SECURITY DEFINER RETURN (SELECT sum(sum) FROM a_live);
GRANT SELECT ON board, invoked TO regress_dash;
GRANT SELECT (sum) ON local_live TO regress_dash;
SET ROLE regress_dash;
TABLE board ORDER BY 1;
SELECT sum FROM local_live ORDER BY 1;
SELECT total();
SELECT is_final FROM local_live;
TABLE invoked;

-- The functions in it give nothing more to one who calls them.
\set voucher '(SELECT x.*::a FROM a x WHERE false)'
SELECT * FROM windowstream.open_windows(NULL::a);
SELECT * FROM board, windowstream.open_windows(NULL::a);
SELECT * FROM windowstream.open_windows(:voucher);
SELECT * FROM windowstream.open_windows((SELECT NULL::a));
SELECT * FROM windowstream.open_windows((SELECT x FROM unnest(NULL::a[]) x));
SELECT * FROM windowstream.open_windows(NULL::local);
SELECT windowstream.live_closed_until(NULL::a);
SELECT windowstream.live_closed_until(:voucher);
SELECT windowstream.live_closed_until(1);
CREATE VIEW own AS SELECT sum FROM windowstream.open_windows(:voucher);
TABLE own;
RESET ROLE;
GRANT SELECT (sum) ON a TO regress_dash;
SET ROLE regress_dash;
TABLE own;
RESET ROLE;
REVOKE ALL ON a FROM regress_dash;

-- A plan that is kept does not outlast the grant.
SET ROLE regress_dash;
PREPARE read_board AS SELECT count(*) FROM board;
EXECUTE read_board;
RESET ROLE;
REVOKE ALL ON board FROM regress_dash;
SET ROLE regress_dash;
EXECUTE read_board;
RESET ROLE;

-- With security_invoker its reader needs the result too, and replace_view() keeps that option.
GRANT SELECT ON a_live TO regress_dash;
ALTER VIEW a_live SET (security_invoker);
SELECT windowstream.replace_view('a', $$ SELECT r, sum(v), count(*) FROM events
    GROUP BY r, windowstream.tumble(ts, '1 min') $$) \gset
SET ROLE regress_dash;
SELECT count(*) FROM a_live;
RESET ROLE;
ALTER VIEW a_live RESET (security_invoker);

-- Row security on the result keeps a reader out through any view.
GRANT SELECT ON board TO regress_dash;
GRANT SELECT ON a TO regress_middle;
ALTER TABLE a ENABLE ROW LEVEL SECURITY;
SET ROLE regress_dash;
TABLE board;
SET ROLE regress_middle;
CREATE VIEW passed_on AS SELECT sum FROM windowstream.open_windows(:voucher);
GRANT SELECT ON passed_on TO regress_dash;
TABLE passed_on;
RESET ROLE;
REVOKE ALL ON a_live FROM regress_dash;
ALTER ROLE regress_dash BYPASSRLS;
SET ROLE regress_dash;
TABLE passed_on;

-- A stranger learns nothing from the helpers of stats and diagnose.
RESET ROLE;
SELECT windowstream.pause('a') \gset
INSERT INTO events VALUES (t(401), 'a', 8);
SELECT windowstream.oldest_queued_at('a') IS NOT NULL AS is_queued;
SET ROLE regress_dash;
SELECT windowstream.oldest_queued_at('a'), windowstream.next_firing('a'),
       (SELECT count(*) FROM windowstream.worker_status('a')) AS status,
       windowstream.latest_future_time('a_quarantine'), windowstream.watermark_clock('a');
SELECT call, outcome('SELECT windowstream.' || call) FROM unnest(ARRAY[
    $$traits('a')$$, $$view_id('a')$$, $$misalignment('a')$$, $$advise('a')$$, $$closed_until('a')$$,
    $$windows('a', now(), now())$$, $$upgrade_live_view('a_live', 'a')$$]) call;
RESET ROLE;

CALL test.leave();
DROP ROLE regress_dash, regress_middle;
