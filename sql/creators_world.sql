-- A view's code meets the functions, settings and user that its creator's own query would.
CALL test.enter('creators_world');
CREATE TABLE events (ts timestamptz, v int, b bytea, f float8);
CREATE FUNCTION try(name text, query text) RETURNS regclass
RETURN windowstream.create_view(name, format(
    'SELECT %s FROM events GROUP BY windowstream.tumble(ts, ''10 s'')', query), watermark_delay => '0');

-- Function bodies find other functions, operators and tables by the creator's search path.
CREATE TABLE rates AS SELECT 2 AS rate;
CREATE FUNCTION miles(km int) RETURNS int IMMUTABLE RETURN km * 5 / 8;
CREATE FUNCTION same_decade(a bigint, b text) RETURNS bool IMMUTABLE RETURN a / 10 = b::int / 10;
CREATE OPERATOR = (LEFTARG = bigint, RIGHTARG = text, FUNCTION = same_decade);
CREATE FUNCTION by_plpgsql(km int) RETURNS int STABLE LANGUAGE plpgsql AS
    'BEGIN RETURN miles(km) * (SELECT rate FROM rates); END';
CREATE FUNCTION by_sql(km int) RETURNS int IMMUTABLE LANGUAGE sql AS
    $$ SELECT miles(km) + (km::bigint = '85'::text)::int $$;
CALL create_view('paths', $$
    SELECT sum(by_plpgsql(v)) AS per_row, sum(by_sql(v)) AS inlined, by_plpgsql(max(v)) AS per_window
    FROM events GROUP BY windowstream.tumble(ts, '10 s') $$);
INSERT INTO events VALUES (t(1), 80, 'a', 0.1::float8 + 0.2), (t(2), 8, 'b', 0);
SELECT * FROM differences();

-- A reader's search path and temporary tables change nothing.
CREATE TEMPORARY TABLE rates AS SELECT 1000 AS rate;
SET search_path = '';
SELECT per_row, inlined, per_window FROM creators_world.paths_live;
SET search_path = creators_world, test, public;
DROP TABLE pg_temp.rates;

-- Nor do a reader's other settings. The creator's hold for open and fired windows alike.
SET extra_float_digits = 0;
SET app.unit = 'km';
SELECT try('shown', $$ string_agg(b, '')::text AS bytes, sum(f)::text AS float,
    max(v) || current_setting('app.unit') AS custom, min(current_setting('app.unit')) AS per_row,
    coalesce(nullif(current_setting('app.later', true), ''), 'unset') AS later $$);
SELECT windowstream.sync() \gset
SET bytea_output = escape;
SET extra_float_digits = 3;
SET app.unit = 'mi';
SET app.later = 'set';
SELECT bytes, float, custom, per_row, later FROM shown_live;
SELECT current_setting('app.unit') AS kept, current_setting('app.later') AS kept_too;
SELECT windowstream.advance_watermark('shown', 'infinity') \gset
SELECT bytes, float, custom, per_row, later FROM shown;
SELECT count(*) AS differences FROM windowstream.verify('shown');
RESET bytea_output;
RESET extra_float_digits;
SELECT windowstream.drop_view('shown'), windowstream.drop_view('paths') \gset

-- The database's settings are followed as they change, by a worker that began before too.
SELECT try('rated', $$ sum(coalesce(nullif(current_setting('app.rate', true), '')::int, 0)) AS per_row,
    count(*) * coalesce(nullif(current_setting('app.rate', true), '')::int, 0) AS per_window $$);
SELECT windowstream.sync() \gset
ALTER DATABASE :"DBNAME" SET app.rate = 5;
INSERT INTO events VALUES (t(3));
SELECT windowstream.sync() \gset
SELECT per_row, per_window FROM rated_live;
ALTER DATABASE :"DBNAME" RESET app.rate;
INSERT INTO events VALUES (t(4));
SELECT windowstream.sync() \gset
SELECT per_row, per_window FROM rated_live;
SELECT windowstream.drop_view('rated') \gset
DELETE FROM events WHERE v IS NULL;

-- A view that another view's function reads does not get that view's settings.
SELECT try('nested', $$ count(*) || coalesce(current_setting('app.caller', true), '') AS custom $$);
SELECT windowstream.sync() \gset
CREATE FUNCTION peek(int) RETURNS text STABLE LANGUAGE plpgsql AS
    'BEGIN RETURN (SELECT custom FROM nested_live); END';
SET app.caller = ' of the caller';
SELECT try('caller', 'min(peek(v))');
RESET app.caller;
SELECT windowstream.sync() \gset
SELECT min, custom FROM caller_live, nested_live;
SELECT windowstream.drop_view('caller'), windowstream.drop_view('nested') \gset

-- A function that changed before a read does not fail it, also where the caller is restricted.
CREATE FUNCTION refuse(bigint) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1 / 0; END';
SELECT try('refused', 'refuse(count(*))');
SELECT windowstream.sync() \gset
CREATE MATERIALIZED VIEW copied AS SELECT * FROM refused_live WITH NO DATA;
SELECT count(*) FROM refused_live;
ALTER FUNCTION refuse COST 5;
REFRESH MATERIALIZED VIEW copied;
DROP MATERIALIZED VIEW copied;
SELECT windowstream.drop_view('refused') \gset

-- A setting that can no longer have the creator's value does not stop the view.
CREATE TEXT SEARCH CONFIGURATION dialect (COPY = english);
SET default_text_search_config = dialect;
SELECT try('unconfigured', 'count(*)');
RESET default_text_search_config;
DROP TEXT SEARCH CONFIGURATION dialect;
SELECT windowstream.sync() \gset
SELECT count FROM unconfigured_live;
SELECT windowstream.drop_view('unconfigured') \gset

-- replace_view takes the settings of its own call.
SELECT try('replaced', $$ max(v) || current_setting('app.unit') AS custom $$);
SET app.unit = 'yd';
SELECT windowstream.replace_view('replaced', $$ SELECT min(v) || current_setting('app.unit') AS custom
    FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
RESET app.unit;
SELECT windowstream.sync() \gset
SELECT custom FROM replaced_live;
SELECT windowstream.drop_view('replaced') \gset

-- Our own statements do not fall for operators on the creator's path.
CREATE FUNCTION trap(jsonb, jsonb) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RAISE ''trapped''; END';
CREATE OPERATOR ? (LEFTARG = jsonb, RIGHTARG = jsonb, FUNCTION = trap);
SELECT try('repaired', 'sum(1 / (v - 8))');
SELECT windowstream.sync() \gset
SELECT windowstream.replace_view('repaired', $$ SELECT sum(v)
    FROM events GROUP BY windowstream.tumble(ts, '10 s') $$) \gset
SELECT sum FROM repaired_live;
SELECT windowstream.drop_view('repaired') \gset

-- Later rows meet a changed function, and a domain's new constraint.
TRUNCATE events;
CREATE FUNCTION one(int) RETURNS int IMMUTABLE STRICT LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
CREATE FUNCTION unit(int) RETURNS text STABLE LANGUAGE plpgsql AS
    $$ BEGIN RETURN current_setting('app.other', true); END $$;
CREATE FUNCTION add(int, int) RETURNS int STRICT LANGUAGE plpgsql AS
    'BEGIN RETURN $1 + coalesce($2, 100); END';
CREATE AGGREGATE total(int) (SFUNC = add, STYPE = int, INITCOND = 0, COMBINEFUNC = int4pl);
CREATE FUNCTION fits(bigint) RETURNS bool IMMUTABLE STRICT LANGUAGE plpgsql AS
    'BEGIN RETURN $1 IS NOT NULL; END';
CREATE DOMAIN bare AS bigint;
CREATE DOMAIN bounded AS bigint CHECK (VALUE > -1000);
CREATE DOMAIN checked AS bigint CHECK (fits(VALUE));
SELECT count(try(name, query)) FROM (VALUES
    ('strictness', 'sum(one(v))'), ('configured', 'max(unit(v))'), ('transition', 'total(v)'),
    ('to_bare', 'sum(v::bare)'), ('to_bounded', 'sum(v::bounded)'), ('to_checked', 'count(v::checked) AS known, count(*)')
) views(name, query);
INSERT INTO events VALUES (t(1), 1);
SELECT windowstream.sync() \gset
CREATE OR REPLACE FUNCTION one(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS
    'BEGIN RETURN coalesce($1, 100); END';
ALTER FUNCTION unit SET app.other = 'new';
ALTER FUNCTION add CALLED ON NULL INPUT;
ALTER FUNCTION fits CALLED ON NULL INPUT;
ALTER DOMAIN bare ADD CHECK (VALUE <= 100);
ALTER DOMAIN bounded ADD CHECK (VALUE <= 100);
INSERT INTO events VALUES (t(2), NULL), (t(3), 500);
SELECT windowstream.sync() \gset
SELECT (SELECT sum FROM strictness_live) AS strictness, (SELECT max FROM configured_live) AS configured,
       (SELECT total FROM transition_live) AS transition, (SELECT sum FROM to_bare_live) AS bare,
       (SELECT sum FROM to_bounded_live) AS bounded, (SELECT count FROM to_checked_live) AS checked;
SELECT detail FROM to_bare_quarantine UNION ALL SELECT detail FROM to_bounded_quarantine
UNION ALL SELECT detail FROM to_checked_quarantine;

-- The owner is the session user too, whoever runs the view's code.
CREATE ROLE regress_ws_tenant;
CREATE ROLE regress_ws_other;
CREATE ROLE regress_ws_operator IN ROLE regress_ws_tenant, regress_ws_other;
GRANT ALL ON SCHEMA creators_world TO regress_ws_tenant;
CREATE TABLE shops (id int PRIMARY KEY, tenant name, secret text);
INSERT INTO shops VALUES (1, 'regress_ws_tenant', 'mine'), (2, 'regress_ws_other', 'not mine');
ALTER TABLE shops ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON shops USING (pg_has_role(session_user, tenant, 'member')
                                  OR current_setting('is_superuser')::bool);
GRANT SELECT ON shops TO regress_ws_tenant;
SET SESSION AUTHORIZATION regress_ws_tenant;
CREATE TABLE visits (ts timestamptz, shop int);
INSERT INTO visits VALUES (t(1), 1), (t(1), 2), (t(11), 1), (t(11), 2);
SELECT windowstream.create_view('tenants', $$
    SELECT secret, max(session_user::text) AS per_row, session_user AS per_window, count(*)
    FROM visits JOIN shops ON id = shop GROUP BY secret, windowstream.tumble(ts, '10 s') $$,
    watermark_delay => '0', allowed_lateness => '0');
SELECT windowstream.sync('tenants') \gset
RESET SESSION AUTHORIZATION;
SELECT secret, per_row, per_window, count, is_final FROM tenants_live ORDER BY window_start;
SELECT windowstream.reconcile('tenants', force => true) AS by_superuser;
SET SESSION AUTHORIZATION regress_ws_operator;
SELECT windowstream.reconcile('tenants', force => true) AS by_member;

-- The caller gets its session back, after an error too.
SET ROLE regress_ws_tenant;
REVOKE SELECT ON visits FROM regress_ws_tenant;
SELECT count(*) FROM tenants_live;
SELECT session_user, current_user, current_setting('is_superuser') AS is_superuser;
SELECT outcome('SELECT * FROM tenants_live'), session_user, current_user;
GRANT SELECT ON visits TO regress_ws_tenant;
SELECT count(*), session_user, current_user FROM tenants_live;
RESET ROLE;
SELECT session_user, current_user;
RESET SESSION AUTHORIZATION;
SELECT count(*), current_setting('is_superuser') AS is_superuser FROM tenants_live;

CALL test.leave();
DROP ROLE regress_ws_tenant, regress_ws_other, regress_ws_operator;
