-- A view does only what its owner could do, at creation and for as long as it runs.
CALL test.enter('rights_code');
CREATE ROLE regress_ws_owner;
CREATE ROLE regress_ws_other;
GRANT USAGE, CREATE ON SCHEMA rights_code TO PUBLIC;

CREATE TABLE events (id serial PRIMARY KEY, ts timestamptz, k int);
CREATE TABLE names (k int PRIMARY KEY, name text, hidden boolean) PARTITION BY HASH (k);
CREATE TABLE names_0 PARTITION OF names FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE names_1 PARTITION OF names FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO names SELECT k, 'name ' || k, k = 4 FROM generate_series(1, 4) k;
ALTER TABLE names ENABLE ROW LEVEL SECURITY;
CREATE POLICY visible ON names USING (NOT hidden);
CREATE FUNCTION doubled(k int) RETURNS int IMMUTABLE RETURN 2 * k;
CREATE AGGREGATE total(int) (SFUNC = int4pl, STYPE = int);
REVOKE ALL ON FUNCTION doubled, total FROM PUBLIC;

CREATE TABLE needs AS SELECT * FROM unnest(ARRAY[
    'SELECT (ts, k) ON events', 'SELECT (id) ON events', 'TRIGGER ON events', 'SELECT (k) ON names',
    'SELECT (name) ON names', 'EXECUTE ON FUNCTION doubled', 'EXECUTE ON FUNCTION total']) privilege;
SELECT format('GRANT %s TO regress_ws_owner', privilege) FROM needs \gexec
CREATE FUNCTION create_as_owner(name text) RETURNS regclass SET role = regress_ws_owner
RETURN windowstream.create_view(name, $$
    SELECT name, total(doubled(k)) FROM events JOIN names USING (k)
    GROUP BY name, windowstream.tumble(ts, '10 s') $$, watermark_delay => '0');
SELECT create_as_owner('v');
SELECT windowstream.sync() \gset

-- The joined table's policy applies to the owner.
INSERT INTO events (ts, k) SELECT t(1), k FROM generate_series(1, 4) k;
SELECT windowstream.sync() \gset
SELECT name, total FROM v_live ORDER BY 1;
SELECT reason, source_row->'k' AS k FROM v_quarantine;

-- Without any one of its rights, a view cannot be created, and one that runs stops and loses no row.
CREATE TABLE outcomes (privilege text, creating text, running text);
DO $$
DECLARE
    privilege text;
BEGIN
    FOR privilege IN TABLE needs LOOP
        EXECUTE format('REVOKE %s FROM regress_ws_owner', privilege);
        COMMIT;
        INSERT INTO events (ts, k) VALUES (t(1), 1);
        COMMIT;
        INSERT INTO outcomes VALUES (privilege, outcome('SELECT create_as_owner(''second'')'),
                                     substring(error_text('SELECT windowstream.sync()') FROM 'permission denied'));
        EXECUTE format('GRANT %s TO regress_ws_owner', privilege);
        PERFORM windowstream.resume('v');
        COMMIT;
        PERFORM windowstream.sync();
    END LOOP;
END $$;
TABLE outcomes;
SELECT total FROM v_live WHERE name = 'name 1';

-- So does one that is given to a role without them.
ALTER TABLE v OWNER TO regress_ws_other;
INSERT INTO events (ts, k) VALUES (t(1), 1);
SELECT error_text('SELECT windowstream.sync()') ~ 'permission denied' AS stopped;
ALTER VIEW v_live OWNER TO regress_ws_owner;
SELECT windowstream.sync() \gset
SELECT total FROM v_live WHERE name = 'name 1';

-- Indexes, constraints and deferred triggers on the result and the quarantine are users' code too.
SET ROLE regress_ws_owner;
CREATE FUNCTION as_owner(anything text) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
BEGIN
    ASSERT current_user = 'regress_ws_owner', 'ran as ' || current_user;
    RETURN true;
END $$;
CREATE INDEX ON v (as_owner(name));
ALTER TABLE v_quarantine ADD CHECK (as_owner(reason));
CREATE TABLE seen (role name);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rights_code.seen VALUES (current_user);
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON v INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION note();
RESET ROLE;
INSERT INTO events (ts, k) VALUES (t(11), 1), (NULL, 1);
SELECT error_text('SELECT windowstream.sync()') ~ '^no error|deferred' AS ran_or_refused;
SELECT count(*) AS as_another_role FROM seen WHERE role <> 'regress_ws_owner';
DROP TRIGGER at_commit ON v;
SELECT windowstream.resume('v') \gset
SELECT windowstream.sync() \gset
SELECT (SELECT count(*) FROM v) AS fired, (SELECT count(*) FROM v_quarantine) AS quarantined;

-- No way of reading the live view gets around the result's row security.
GRANT SELECT ON v, v_live TO regress_ws_other;
ALTER TABLE v ENABLE ROW LEVEL SECURITY;
SET ROLE regress_ws_other;
SELECT statement, outcome(statement) FROM unnest(ARRAY[
    'TABLE v_live', 'TABLE v_live LIMIT 1', 'SELECT name FROM v_live WHERE is_final',
    'SELECT windowstream.open_windows(NULL::v)']) statement;
RESET ROLE;
REVOKE ALL ON v, v_live FROM regress_ws_other;
ALTER TABLE v DISABLE ROW LEVEL SECURITY;

-- A definition lends no rights, and the other functions check their own. Prints what is not denied.
SELECT definition FROM windowstream.view_catalog \gset
GRANT SELECT ON :definition TO regress_ws_other;
SET ROLE regress_ws_other;
SELECT statement, outcome(statement) FROM unnest(ARRAY[
    'TABLE ' || :'definition', 'DROP VIEW ' || :'definition', 'CREATE TABLE windowstream.mine ()',
    'SELECT nextval(''windowstream.view_ids'')', 'DROP EXTENSION windowstream CASCADE',
    'SELECT windowstream.open_windows(NULL::v)', 'SELECT windowstream.closed_until_timestamp(''v'')',
    'SELECT windowstream.repair_capture(''v'')', 'SELECT windowstream.set_clock(t(0))',
    'SELECT windowstream.set_fail_point(''batch.begin'', ''error'')',
    $$SELECT windowstream.estimate('SELECT count(*) FROM events GROUP BY windowstream.tumble(ts, ''1 s'')', 1)$$
]) statement
WHERE outcome(statement) <> 'denied';
RESET ROLE;

CALL test.leave();
DROP ROLE regress_ws_owner, regress_ws_other;
