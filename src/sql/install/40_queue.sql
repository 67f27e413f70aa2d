
-- A captured table. Chunks know a column by its place in "columns", which is never reused.
CREATE TABLE windowstream.streams (
    stream_id integer PRIMARY KEY,
    epoch integer NOT NULL,
    stream regclass, -- NULL from the last view's drop until the queue is gone
    columns text[] NOT NULL
);

-- What a view takes from its stream, and where it starts before it has saved a position.
CREATE TABLE windowstream.stream_readers (
    view_id integer PRIMARY KEY,
    stream_id integer NOT NULL, -- zero for a cascade
    start bigint NOT NULL,
    epoch integer NOT NULL,
    tags integer[] NOT NULL
);

-- One row for each transaction, with its last chunk. The totals are running ones.
CREATE TABLE windowstream.queue_commits (
    stream_id integer,
    number bigint,
    total_rows bigint NOT NULL,
    total_bytes bigint NOT NULL,
    committed_at timestamptz NOT NULL,
    spool bigint NOT NULL,
    parts bigint NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (stream_id, number)
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0,
        autovacuum_vacuum_threshold = 500, autovacuum_vacuum_insert_threshold = -1,
        autovacuum_analyze_threshold = 2000000000);
ALTER TABLE windowstream.queue_commits ALTER data SET STORAGE EXTERNAL;

-- The chunks that filled up before their transaction ended.
CREATE TABLE windowstream.queue_parts (
    spool bigint,
    part bigint,
    data bytea NOT NULL,
    PRIMARY KEY (spool, part)
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0,
        autovacuum_vacuum_threshold = 100, autovacuum_vacuum_insert_threshold = -1,
        autovacuum_analyze_threshold = 2000000000);
ALTER TABLE windowstream.queue_parts ALTER data SET STORAGE EXTERNAL;

-- The last commit that was trimmed from each queue.
CREATE TABLE windowstream.queue_floors (
    stream_id integer PRIMARY KEY,
    number bigint NOT NULL,
    total_rows bigint NOT NULL,
    total_bytes bigint NOT NULL
) WITH (fillfactor = 50);

SELECT pg_catalog.pg_extension_config_dump('windowstream.streams', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.stream_readers', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.queue_commits', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.queue_parts', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.queue_floors', '');

-- The WHEN clause of a capture trigger. It does the work and says no, so that no event is queued.
CREATE FUNCTION windowstream.capture(table_oid oid, stream_id integer, VARIADIC "any")
RETURNS boolean LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_capture';

CREATE FUNCTION windowstream.capture_trigger() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_capture_trigger';

-- Whatever the default privileges are: writers run the first, and new partitions need the second.
GRANT EXECUTE ON FUNCTION windowstream.capture, windowstream.capture_trigger TO PUBLIC;

CREATE FUNCTION windowstream.repair_capture(view regclass) RETURNS void
STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_repair_capture';
COMMENT ON FUNCTION windowstream.repair_capture IS
'puts back the capture trigger on a view''s source table';

CREATE FUNCTION windowstream.backlog(view regclass, OUT queued_rows bigint, OUT queued_bytes bigint)
STRICT STABLE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_backlog';
COMMENT ON FUNCTION windowstream.backlog IS
'what waits in the queue for a view; NULL unless its source is a captured table';

CREATE FUNCTION windowstream.capture_before_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_capture_before_ddl';
CREATE EVENT TRIGGER windowstream_capture_before_ddl ON ddl_command_start
WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION windowstream.capture_before_ddl();
ALTER EVENT TRIGGER windowstream_capture_before_ddl ENABLE ALWAYS;

CREATE FUNCTION windowstream.capture_after_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_capture_after_ddl';
CREATE EVENT TRIGGER windowstream_capture_after_ddl ON ddl_command_end
EXECUTE FUNCTION windowstream.capture_after_ddl();
ALTER EVENT TRIGGER windowstream_capture_after_ddl ENABLE ALWAYS;
