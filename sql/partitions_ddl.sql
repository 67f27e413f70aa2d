-- A partitioned result under its users' DDL, and under migrations.
CALL test.enter('partitions_ddl');
CREATE ROLE regress_partitions_owner;
CREATE ROLE regress_partitions_reader;
GRANT USAGE ON SCHEMA partitions_ddl TO PUBLIC;

CREATE TABLE events (ts timestamptz NOT NULL, local timestamp, k text, x int);
CREATE FUNCTION add_events(first int, last int) RETURNS void LANGUAGE sql AS $$
    INSERT INTO events SELECT t(i), t(i), 'k' || i / 10 % 2, i FROM generate_series(first, last, 10) i $$;
CREATE PROCEDURE define(every interval, rebuilds boolean DEFAULT false, time_column text DEFAULT 'ts')
LANGUAGE sql AS $$
    SELECT windowstream.create_view('v', format($q$SELECT k, sum(x) FROM events
                                                   GROUP BY k, tumble(%s, '20 s')$q$, time_column),
        watermark_delay => '0', correct_within => '1 day', partition_every => every,
        or_replace => true, allow_rebuild => rebuilds) $$;
CREATE FUNCTION differences(view text DEFAULT 'v') RETURNS SETOF text LANGUAGE sql AS $$
    SELECT windowstream.sync();
    SELECT diff(format('SELECT s(window_start), k, sum FROM %s_live', view),
                'SELECT floor(s(ts) / 20) * 20, k, sum(x) FROM events GROUP BY 1, 2') $$;
CALL define('1 min');
SELECT add_events(0, 70) \gset
SELECT differences();

-- Later partitions get the result's indexes, constraints, columns and triggers, and the storage
-- parameters of the partition before. They get no rights, and fire no event trigger.
CREATE TABLE log (entry text);
GRANT ALL ON log TO PUBLIC;
CREATE FUNCTION log_row() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO partitions_ddl.log VALUES (concat_ws(' ', TG_NAME, TG_OP, TG_TABLE_NAME));
    RETURN NULL;
END $$;
CREATE FUNCTION log_statement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO partitions_ddl.log SELECT concat_ws(' ', TG_NAME, TG_OP, k) FROM changed;
    RETURN NULL;
END $$;
CREATE FUNCTION refuse_ddl() RETURNS event_trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'no DDL';
END $$;
CREATE TABLE keys (k text PRIMARY KEY);
INSERT INTO keys VALUES ('k0'), ('k1');
CREATE INDEX by_key ON v (lower(k)) WHERE sum > 0;
ALTER TABLE v ADD gone int, ADD CHECK (sum >= 0), ADD FOREIGN KEY (k) REFERENCES keys,
    ADD twice bigint GENERATED ALWAYS AS (2 * sum) STORED, ADD note text NOT NULL DEFAULT 'none',
    ENABLE ROW LEVEL SECURITY;
ALTER TABLE v DROP gone;
ALTER TABLE v_p20240101_000100 SET (fillfactor = 70);
CREATE TRIGGER each_row AFTER INSERT OR UPDATE OR DELETE ON v FOR EACH ROW EXECUTE FUNCTION log_row();
CREATE TRIGGER each_insert AFTER INSERT ON v REFERENCING NEW TABLE AS changed EXECUTE FUNCTION log_statement();
CREATE TRIGGER each_delete AFTER DELETE ON v REFERENCING OLD TABLE AS changed EXECUTE FUNCTION log_statement();
ALTER DEFAULT PRIVILEGES IN SCHEMA partitions_ddl GRANT SELECT ON TABLES TO regress_partitions_reader;
CREATE EVENT TRIGGER refuse_ddl ON ddl_command_start WHEN TAG IN ('CREATE TABLE', 'ALTER TABLE')
EXECUTE FUNCTION refuse_ddl();
SELECT add_events(120, 140) \gset
SELECT differences();
UPDATE events SET x = 1000 WHERE ts = t(120);
DELETE FROM events WHERE ts = t(0);
SELECT differences();
DROP EVENT TRIGGER refuse_ddl;
ALTER DEFAULT PRIVILEGES IN SCHEMA partitions_ddl REVOKE SELECT ON TABLES FROM regress_partitions_reader;
SELECT * FROM log ORDER BY entry COLLATE "C";
SELECT s(window_start), k, sum, twice, note FROM v_p20240101_000200 ORDER BY 1, 2;
SELECT relacl, reloptions, relrowsecurity, relreplident,
       (SELECT count(*) FROM pg_index WHERE indrelid = c.oid) AS indexes,
       (SELECT array_agg(contype ORDER BY contype) FROM pg_constraint
        WHERE conrelid = c.oid AND contype <> 'n') AS constraints
FROM pg_class c WHERE oid = 'v_p20240101_000200'::regclass;
DROP TRIGGER each_row ON v;
DROP TRIGGER each_insert ON v;
DROP TRIGGER each_delete ON v;
ALTER TABLE v DROP twice, DROP note, DISABLE ROW LEVEL SECURITY;

-- A user's own partition may have other bounds and column order. Its name stays its own.
CREATE TABLE own (sum bigint, k text, emitted_at timestamptz, is_partial boolean NOT NULL,
                  window_time timestamptz NOT NULL, window_end timestamptz NOT NULL,
                  window_start timestamptz NOT NULL, CONSTRAINT v_sum_check CHECK (sum >= 0));
ALTER TABLE v ATTACH PARTITION own FOR VALUES FROM (t(200)) TO (t(260));
CREATE TABLE v_p20240101_000300 ();
CREATE TYPE v_p20240101_000300_2 AS ENUM ();
SELECT add_events(180, 290) \gset
SELECT differences();
UPDATE events SET x = x + 1 WHERE ts = t(200);
DELETE FROM events WHERE ts = t(210);
SELECT differences();
SELECT * FROM partitions_of('v') OFFSET 3;

-- A trigger on one partition.
TRUNCATE log;
CREATE TRIGGER own_row AFTER UPDATE ON own FOR EACH ROW EXECUTE FUNCTION log_row();
UPDATE events SET x = x + 1;
SELECT differences();
SELECT entry, count(*) FROM log GROUP BY 1;

-- A partition that a user removes comes back when a row needs it.
ALTER TABLE v DETACH PARTITION own;
DROP TABLE v_p20240101_000100;
TRUNCATE v_p20240101_000000;
UPDATE events SET x = x + 1;
SELECT differences();

-- A transaction that keeps the worker from its partitions cannot wait for it.
SELECT error_text(statement || '; SELECT windowstream.sync()')
FROM unnest('{ANALYZE v, CREATE INDEX ON v_p20240101_000000 (k)}'::text[]) statement;

-- The view could not write to these.
CREATE TABLE others PARTITION OF v DEFAULT;
CREATE TABLE nested (LIKE v INCLUDING CONSTRAINTS) PARTITION BY LIST (k);
ALTER TABLE v ATTACH PARTITION nested FOR VALUES FROM (t(6000)) TO (t(7000));

-- Partitions follow the result's name, schema and owner, who needs no right to create tables.
CREATE SCHEMA "Other Schema";
GRANT USAGE ON SCHEMA "Other Schema" TO PUBLIC;
GRANT SELECT, TRIGGER ON events TO regress_partitions_owner;
GRANT SELECT ON keys TO regress_partitions_owner;
ALTER TABLE v OWNER TO regress_partitions_owner;
ALTER TABLE v RENAME TO "A ""name"" that is too long to take the date of a partition";
ALTER TABLE "A ""name"" that is too long to take the date of a partition" SET SCHEMA "Other Schema";
SELECT add_events(300, 320) \gset
SELECT differences();
SELECT name FROM windowstream.views, partitions_of(view_name) ORDER BY bounds DESC LIMIT 1;
SELECT DISTINCT relowner::regrole FROM windowstream.views, partitions_of(view_name), pg_class
WHERE oid = name;
SELECT windowstream.drop_view(view_name) FROM windowstream.views;
DROP SCHEMA "Other Schema";

-- Published rows can be updated and deleted, also once a key can be null.
ALTER TABLE events ALTER k SET NOT NULL;
CALL define('1 min');
SET client_min_messages = error;
CREATE PUBLICATION results FOR TABLE v;
SET client_min_messages = warning;
SELECT differences();
ALTER TABLE events ALTER k DROP NOT NULL;
INSERT INTO events VALUES (t(5), t(5), NULL, 1), (t(365), t(365), NULL, 1), (t(380), t(380), NULL, 1);
SELECT differences();
UPDATE events SET x = x + 1;
SELECT differences();
SELECT DISTINCT relreplident FROM partitions_of('v') JOIN pg_class ON oid = name;

-- Migrations that keep the results.
CREATE VIEW layout AS
SELECT relkind, (SELECT count(*) FROM partitions_of('v')) AS partitions
FROM pg_class WHERE oid = 'v'::regclass;
CALL define('60 s');
ALTER TABLE v RENAME sum TO total;
ALTER TABLE v RENAME total TO sum;
SELECT windowstream.replace_view('v', $$SELECT k, sum(x), count(*) FROM events
                                        GROUP BY k, tumble(ts, '20 s')$$);
SELECT differences();
SELECT windowstream.reset_view('v');
SELECT differences();
SELECT windowstream.drop_view('v', keep_results => true);
CALL define(NULL);
CALL define('2 min');
SELECT add_events(400, 500) \gset
SELECT differences();
SELECT * FROM partitions_of('v') OFFSET 6;

-- A rebuild changes partition_every. What belongs to the table stays, and so does what reads it.
CREATE UNIQUE INDEX by_start ON v (window_start, k);
COMMENT ON INDEX by_start IS 'mine';
ALTER TABLE v ADD CONSTRAINT "One each" UNIQUE (k, window_start);
COMMENT ON CONSTRAINT "One each" ON v IS 'it''s mine';
GRANT SELECT ON v TO regress_partitions_reader;
CREATE TRIGGER each_row AFTER INSERT ON v FOR EACH ROW EXECUTE FUNCTION log_row();
CREATE VIEW report AS SELECT sum(sum) FROM v;
SELECT windowstream.create_view('child', $$SELECT k, sum(sum) FROM v
                                           GROUP BY k, tumble(window_time, '20 s')$$);
CREATE VIEW belongings AS
SELECT has_table_privilege('regress_partitions_reader', 'v', 'SELECT') AS granted,
       obj_description(to_regclass('by_start')) AS index,
       (SELECT obj_description(oid, 'pg_constraint') FROM pg_constraint
        WHERE conname = 'One each' AND conrelid = 'v'::regclass) AS comment,
       EXISTS (SELECT FROM pg_shdepend WHERE objid = 'v'::regclass
               AND refobjid = to_regrole('regress_partitions_reader')) AS needs_role,
       EXISTS (SELECT FROM pg_publication_tables WHERE tablename ~ '^v(_p|$)') AS published,
       (SELECT count(*) FROM log) = (SELECT count(*) FROM v) AS triggered,
       (TABLE report) = (SELECT sum(sum) FROM v) AS reported;
CALL define('5 min');
TRUNCATE log;
CALL define('5 min', rebuilds => true);
SELECT differences(), differences('child');
SELECT * FROM layout, belongings;
TRUNCATE log;
CALL define(NULL, rebuilds => true);
SELECT differences(), differences('child');
SELECT * FROM layout, belongings;
BEGIN;
CALL define('1 min', rebuilds => true);
ROLLBACK;
SELECT * FROM layout, belongings;
TRUNCATE log;
CALL define('3 min', rebuilds => true);
SELECT differences(), differences('child');
SELECT * FROM layout, belongings;

-- The type of the partitions' bounds changes with that of the event time.
SELECT windowstream.drop_view('child');
CALL define('3 min', rebuilds => true, time_column => 'local');
SELECT differences();
SELECT * FROM partitions_of('v');

-- What a partitioned table cannot have is refused.
CALL define(NULL, rebuilds => true);
CREATE TRIGGER rows AFTER INSERT ON v REFERENCING NEW TABLE AS changed
FOR EACH ROW EXECUTE FUNCTION log_statement();
SELECT error_text($$CALL define('1 min', rebuilds => true)$$);
DROP TRIGGER rows ON v;
CREATE UNIQUE INDEX by_end ON v (window_end, k);
SELECT error_text($$CALL define('1 min', rebuilds => true)$$);
DROP INDEX by_end;

-- Nor can a result change its kind while it is a partition itself.
CREATE TABLE archive (LIKE v) PARTITION BY LIST (k);
ALTER TABLE archive ATTACH PARTITION v DEFAULT;
SELECT error_text($$CALL define('1 min', rebuilds => true)$$);
ALTER TABLE archive DETACH PARTITION v;
CALL define('1 min', rebuilds => true);
ALTER TABLE archive ATTACH PARTITION v DEFAULT;
SELECT error_text($$CALL define(NULL, rebuilds => true)$$);
ALTER TABLE archive DETACH PARTITION v;
CALL define(NULL, rebuilds => true);

-- To keep its results, a table becomes the first partition.
SELECT differences();
DROP VIEW belongings, layout;
SELECT windowstream.drop_view('v', keep_results => true);
CALL define('1 min');
ALTER TABLE v RENAME TO v_old;
CREATE TABLE v (LIKE v_old INCLUDING ALL) PARTITION BY RANGE (window_start);
ALTER TABLE v REPLICA IDENTITY FULL;
ALTER TABLE v ATTACH PARTITION v_old FOR VALUES FROM (MINVALUE) TO ('2024-01-01 00:09');
CALL define('1 min');
SELECT add_events(510, 600) \gset
SELECT differences();
SELECT * FROM partitions_of('v');

DROP PUBLICATION results;
CALL test.leave();
DROP OWNED BY regress_partitions_owner, regress_partitions_reader;
DROP ROLE regress_partitions_owner, regress_partitions_reader;
