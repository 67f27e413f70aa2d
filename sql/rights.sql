-- What ordinary roles can and cannot do.
CALL test.enter('rights');
CREATE ROLE regress_ws_owner;
CREATE ROLE regress_ws_writer;
CREATE ROLE regress_ws_reader;
CREATE ROLE regress_ws_monitor IN ROLE pg_monitor;
GRANT USAGE ON SCHEMA rights TO PUBLIC;
GRANT CREATE ON SCHEMA rights TO regress_ws_owner;

CREATE TABLE events (ts timestamptz, k text, v int, secret text);
GRANT INSERT ON events TO regress_ws_writer;
CREATE FUNCTION try(options text DEFAULT '', name text DEFAULT 'v') RETURNS text
RETURN outcome(format($$ SELECT windowstream.create_view(%L, 'SELECT k, sum(v) FROM events
                         GROUP BY k, windowstream.tumble(ts, ''10 s'')' %s) $$, name, options));

-- Creating takes SELECT on the captured columns, TRIGGER on the source and CREATE on the schema.
GRANT SELECT (ts, k, v) ON events TO regress_ws_owner;
SET ROLE regress_ws_owner;
SELECT try() AS without_trigger;
RESET ROLE;
GRANT TRIGGER ON events TO regress_ws_owner;
REVOKE SELECT (v) ON events FROM regress_ws_owner;
SET ROLE regress_ws_owner;
SELECT try() AS without_a_column;
RESET ROLE;
GRANT SELECT (v) ON events TO regress_ws_owner;
SET ROLE regress_ws_owner;
SELECT try() AS with_both, try($$, quarantine_columns => '{secret}'$$) AS secret_column,
       try($$, quarantine_columns => '{*}'$$) AS all_columns, try(name => 'test.v') AS other_schema;
RESET ROLE;
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
SET ROLE regress_ws_owner;
SELECT try() <> 'accepted' AS refused_under_row_security;
RESET ROLE;
ALTER TABLE events DISABLE ROW LEVEL SECURITY;

-- The view's code, triggers on its result included, runs as the owner with the creator's search path.
SET ROLE regress_ws_owner;
CREATE FUNCTION context(anything int) RETURNS text STABLE LANGUAGE plpgsql AS $$
BEGIN
    RETURN current_user || ' with ' || current_setting('search_path');
END $$;
SELECT windowstream.create_view('v', $$
    SELECT k, sum(v), min(context(v)) AS per_row, context(max(v)) AS per_window FROM events
    GROUP BY k, windowstream.tumble(ts, '10 s') $$, watermark_delay => '0');
CREATE TABLE seen (context text, switch_role text);
CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO rights.seen VALUES (rights.context(0), test.outcome('RESET ROLE'));
    RETURN NULL;
END $$;
CREATE TRIGGER at_once AFTER INSERT ON v FOR EACH ROW EXECUTE FUNCTION note();
SELECT windowstream.sync('v') \gset

-- A writer needs nothing but INSERT.
SET ROLE regress_ws_writer;
INSERT INTO events VALUES (t(1), 'a', 1, 'hidden'), (t(2), 'b', 2, 'hidden'), (NULL, 'c', 3, 'hidden'),
                          (t(11), 'a', 4, 'hidden'), (t(12), 'b', 5, 'hidden');
SET ROLE regress_ws_owner;
SELECT windowstream.sync('v') \gset
SELECT DISTINCT * FROM seen;
SELECT source_row FROM v_quarantine;
SELECT relname, relowner::regrole FROM pg_class
WHERE oid IN ('v'::regclass, 'v_live'::regclass, 'v_quarantine'::regclass) ORDER BY 1;

-- A stranger can read nothing and manage nothing. Prints what is not denied.
SET ROLE regress_ws_reader;
SELECT statement, outcome(statement)
FROM unnest(ARRAY['TABLE v', 'TABLE v_live', 'TABLE v_quarantine',
                  'SELECT windowstream.closed_until(''v'')', 'SELECT windowstream.pause(''v'')',
                  'SELECT windowstream.resume(''v'')', 'SELECT windowstream.flush(''v'')',
                  'SELECT windowstream.advance_watermark(''v'', t(100))',
                  'SELECT windowstream.drop_view(''v'')']) statement
WHERE outcome(statement) <> 'denied';

-- Nor has any ordinary role a way into the extension's own tables.
SELECT oid::regclass, role FROM pg_class, unnest('{regress_ws_owner, regress_ws_monitor}'::name[]) role
WHERE relnamespace = 'windowstream'::regnamespace AND relkind IN ('r', 'p')
  AND has_table_privilege(role, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE');

-- SELECT on the live view is all that a reader needs, and gives no more than reading.
SET ROLE regress_ws_owner;
GRANT SELECT ON v_live TO regress_ws_reader;
SET ROLE regress_ws_reader;
SELECT k, sum, per_row, per_window, is_partial FROM v_live ORDER BY 2;
SELECT s(windowstream.closed_until('v')), outcome('SELECT windowstream.pause(''v'')') AS pause;

-- Open windows do not get around row security on the result.
SET ROLE regress_ws_owner;
ALTER TABLE v ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY only_a ON v USING (k = 'a');
SET ROLE regress_ws_reader;
SELECT CASE WHEN outcome('TABLE v_live') = 'accepted'
            THEN (SELECT count(*) FROM v_live WHERE k = 'b') ELSE 0 END AS leaked;
SET ROLE regress_ws_owner;
ALTER TABLE v DISABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY;

-- A revoked right stops the view, and its return lets the view go on.
RESET ROLE;
REVOKE SELECT (v) ON events FROM regress_ws_owner;
INSERT INTO events VALUES (t(13), 'b', 100);
CALL wait_for($$ state = 'failed' FROM windowstream.stats $$);
SET ROLE regress_ws_monitor;
SELECT state, rows_read, last_error FROM windowstream.stats;
SET ROLE regress_ws_owner;
SELECT last_error IS NOT NULL AS owner_sees_error FROM windowstream.stats;
RESET ROLE;
GRANT SELECT (v) ON events TO regress_ws_owner;
SET ROLE regress_ws_owner;
SELECT windowstream.resume('v') \gset
SELECT windowstream.sync('v') \gset
SELECT sum(sum) FROM v_live;

-- So does row security that comes later.
RESET ROLE;
ALTER TABLE events ENABLE ROW LEVEL SECURITY;
INSERT INTO events VALUES (t(14), 'b', 1000);
CALL wait_for($$ state = 'failed' FROM windowstream.stats $$);

-- The owner can drop the view without owning the source.
SET ROLE regress_ws_owner;
SELECT windowstream.drop_view('v') \gset
RESET ROLE;
SELECT count(*) AS triggers FROM pg_trigger WHERE tgrelid = 'events'::regclass;

CALL test.leave();
DROP ROLE regress_ws_owner, regress_ws_writer, regress_ws_reader, regress_ws_monitor;
