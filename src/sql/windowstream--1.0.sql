\echo Use "CREATE EXTENSION windowstream" to load this file. \quit

-- Workers trust what they find in this schema, so only superusers may put anything there.
DO $$
BEGIN
    IF EXISTS (
        SELECT FROM pg_catalog.pg_namespace n,
                    LATERAL (SELECT n.nspowner
                             UNION ALL
                             SELECT grantee FROM pg_catalog.aclexplode(n.nspacl)
                             WHERE privilege_type OPERATOR(pg_catalog.=) 'CREATE') creator(role)
        WHERE n.nspname OPERATOR(pg_catalog.=) 'windowstream'
          AND NOT EXISTS (SELECT FROM pg_catalog.pg_roles r
                          WHERE r.oid OPERATOR(pg_catalog.=) creator.role AND r.rolsuper))
    THEN
        RAISE 'an ordinary role owns schema "windowstream", or can create objects in it'
        USING ERRCODE = 'insufficient_privilege',
              HINT = 'Drop or rename the schema, and the extension will create its own.';
    END IF;
END $$;

GRANT USAGE ON SCHEMA windowstream TO PUBLIC;

-- Each window function exists for timestamptz, timestamp and date. A null time_zone is UTC.

CREATE FUNCTION windowstream.tumble(ts timestamptz, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tstzrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.tumble(ts timestamp, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tsrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.tumble(ts date, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS tsrange IMMUTABLE PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_tumble';

CREATE FUNCTION windowstream.hop(ts timestamptz, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tstzrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.hop(ts timestamp, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.hop(ts date, slide interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_hop';

CREATE FUNCTION windowstream.cumulate(ts timestamptz, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tstzrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

CREATE FUNCTION windowstream.cumulate(ts timestamp, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

CREATE FUNCTION windowstream.cumulate(ts date, step interval, size interval,
    start_offset interval DEFAULT '0', time_zone text DEFAULT NULL)
RETURNS SETOF tsrange IMMUTABLE PARALLEL SAFE ROWS 10
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_cumulate';

-- The next ones mean something only in the query of a view.

CREATE FUNCTION windowstream.session(ts timestamptz, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.session(ts timestamp, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.session(ts date, gap interval,
    split_every interval DEFAULT NULL, time_zone text DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts timestamptz, size bigint, every bigint DEFAULT NULL)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts timestamp, size bigint, every bigint DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.count_window(ts date, size bigint, every bigint DEFAULT NULL)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts timestamptz, close_when boolean)
RETURNS tstzrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts timestamp, close_when boolean)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.global_window(ts date, close_when boolean)
RETURNS tsrange STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.commit_time() RETURNS timestamptz STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.processing_time() RETURNS timestamptz STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_only_in_view';

CREATE FUNCTION windowstream.from_epoch_ms(milliseconds bigint)
RETURNS timestamptz IMMUTABLE STRICT PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_from_epoch_ms';

-- Holds a column that a query selects without grouping it, because it groups by the primary key.
CREATE FUNCTION windowstream.keep_first(anyelement, anyelement)
RETURNS anyelement IMMUTABLE STRICT PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_keep_first';

CREATE AGGREGATE windowstream.dependent_value(anyelement) (
    STYPE = anyelement, SFUNC = windowstream.keep_first, COMBINEFUNC = windowstream.keep_first
);

CREATE SEQUENCE windowstream.view_ids AS integer;

-- The options come last, in the order of create_view's arguments.
CREATE TABLE windowstream.view_catalog (
    view_id integer PRIMARY KEY,
    result regclass NOT NULL,
    live regclass NOT NULL,
    quarantine regclass NOT NULL,
    definition regclass NOT NULL,
    stream regclass NOT NULL,
    paused boolean NOT NULL,
    fast_paths boolean NOT NULL,
    time_zone text NOT NULL,
    date_style text NOT NULL,
    interval_style text NOT NULL,
    carried_columns text[] NOT NULL,
    watermark_delay interval NOT NULL,
    allowed_lateness interval NOT NULL,
    max_future interval,
    backfill boolean NOT NULL,
    quarantine_columns text[],
    source text NOT NULL,
    publication text,
    idle_timeout interval,
    watermark_by text,
    max_watermark_delay interval,
    delay_quantile float8 NOT NULL,
    limit_by text[],
    emit_every interval,
    emit_every_event_time interval,
    emit_every_rows bigint,
    keep_last bigint,
    keep_within interval,
    keep_near text,
    keep_distance float8,
    state_ttl interval,
    retention interval
);

SELECT pg_catalog.pg_extension_config_dump('windowstream.view_ids', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.view_catalog', '');

CREATE VIEW windowstream.views AS
SELECT result AS view_name, c.relowner::regrole AS owner, stream,
       pg_catalog.pg_get_viewdef(definition, true) AS query, paused,
       watermark_delay, allowed_lateness, max_future, backfill, quarantine_columns, source,
       publication, idle_timeout, watermark_by, max_watermark_delay, delay_quantile, limit_by,
       emit_every, emit_every_event_time, emit_every_rows, keep_last, keep_within, keep_near,
       keep_distance, state_ttl, retention,
       time_zone, live, quarantine
FROM windowstream.view_catalog JOIN pg_catalog.pg_class c ON c.oid = result;

GRANT SELECT ON windowstream.views TO PUBLIC;

CREATE FUNCTION windowstream.create_view(
    name text,
    query text,
    watermark_delay interval DEFAULT '5 seconds',
    allowed_lateness interval DEFAULT '1 minute',
    max_future interval DEFAULT '1 hour',
    backfill boolean DEFAULT true,
    quarantine_columns text[] DEFAULT NULL,
    source text DEFAULT 'table',
    publication text DEFAULT NULL,
    idle_timeout interval DEFAULT NULL,
    watermark_by text DEFAULT NULL,
    max_watermark_delay interval DEFAULT NULL,
    delay_quantile float8 DEFAULT 0.99,
    limit_by text[] DEFAULT NULL,
    emit_every interval DEFAULT NULL,
    emit_every_event_time interval DEFAULT NULL,
    emit_every_rows bigint DEFAULT NULL,
    keep_last bigint DEFAULT NULL,
    keep_within interval DEFAULT NULL,
    keep_near text DEFAULT NULL,
    keep_distance float8 DEFAULT NULL,
    state_ttl interval DEFAULT NULL,
    retention interval DEFAULT NULL)
RETURNS regclass
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_create_view';

CREATE FUNCTION windowstream.drop_view(view regclass, keep_results boolean DEFAULT false)
RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_drop_view';

CREATE FUNCTION windowstream.pause(view regclass) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_pause';

CREATE FUNCTION windowstream.resume(view regclass) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_resume';

CREATE FUNCTION windowstream.set_option(view regclass, name text, value text) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_set_option';

CREATE FUNCTION windowstream.grant_read(view regclass, role regrole) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_grant_read';

CREATE FUNCTION windowstream.closed_until(view regclass)
RETURNS timestamptz STABLE STRICT PARALLEL RESTRICTED
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_closed_until';

CREATE FUNCTION windowstream.windows(view regclass, since timestamptz, until timestamptz)
RETURNS TABLE (window_start timestamptz, window_end timestamptz) STABLE STRICT PARALLEL RESTRICTED
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_windows';

-- Live views call these two.
CREATE FUNCTION windowstream.closed_until_timestamp(view regclass)
RETURNS timestamp STABLE STRICT PARALLEL RESTRICTED
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_closed_until_timestamp';

CREATE FUNCTION windowstream.check_row_security(view regclass)
RETURNS boolean STABLE STRICT PARALLEL SAFE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_check_row_security';

-- One row for each view, rewritten by every batch. Times are in the view's own type.
CREATE TABLE windowstream.progress (
    view_id integer PRIMARY KEY,
    generation bigint NOT NULL,
    watermark timestamptz NOT NULL,
    closed_until timestamptz NOT NULL,
    newest_time timestamptz NOT NULL,
    next_due timestamptz NOT NULL,
    partial_until timestamptz NOT NULL,
    removed_until timestamptz NOT NULL,
    last_commit_at timestamptz NOT NULL,
    current_delay bigint NOT NULL,
    holding_shard bigint NOT NULL,
    rows_read bigint NOT NULL,
    rows_written bigint NOT NULL,
    open_keys bigint NOT NULL,
    open_windows bigint NOT NULL,
    updates bigint NOT NULL,
    deletes bigint NOT NULL,
    truncates bigint NOT NULL,
    late bigint NOT NULL,
    partly_late bigint NOT NULL,
    future bigint NOT NULL,
    invalid_time bigint NOT NULL,
    no_match bigint NOT NULL,
    error bigint NOT NULL,
    position bytea,
    timeline bytea,
    directory bytea,
    holding_value text
) WITH (fillfactor = 10, toast_tuple_target = 8160, autovacuum_vacuum_scale_factor = 0,
        autovacuum_vacuum_threshold = 1000, autovacuum_analyze_threshold = 2000000000);

-- Window state: for each partition of a view's keys, a full image and then what changed.
CREATE TABLE windowstream.checkpoints (
    view_id integer,
    partition integer,
    piece bigint,
    data bytea NOT NULL,
    PRIMARY KEY (view_id, partition, piece)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000,
        autovacuum_analyze_threshold = 2000000000);
ALTER TABLE windowstream.checkpoints ALTER data SET STORAGE PLAIN;

SELECT pg_catalog.pg_extension_config_dump('windowstream.progress', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.checkpoints', '');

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

-- One row for each view with a logical source.
CREATE TABLE windowstream.logical_sources (
    view_id integer PRIMARY KEY,
    token text NOT NULL,                      -- makes the names of its slots and publication unique
    shards integer NOT NULL DEFAULT 0,        -- how many numbers have been given out
    skips integer NOT NULL DEFAULT 0,         -- calls of skip_gap
    skip_backlog boolean NOT NULL DEFAULT false,
    accept_columns boolean NOT NULL DEFAULT false
);

-- A row is written before its slot is made, and stays until the slot is gone.
CREATE TABLE windowstream.logical_slots (
    slot_name text PRIMARY KEY,
    view_id integer NOT NULL,
    shard integer NOT NULL,
    server text,                              -- NULL for a slot in this database
    owner text NOT NULL,                      -- whose user mapping reaches the server
    copy_of text,                             -- after a restore: the slot of the dumped view
    dropped_at timestamptz,
    retry_at timestamptz
);

CREATE TABLE windowstream.logical_tables (
    view_id integer,
    relation regclass,
    shard integer NOT NULL,
    membership text,                          -- differs once the table has left the publication
    PRIMARY KEY (view_id, relation)
);

SELECT pg_catalog.pg_extension_config_dump('windowstream.logical_sources', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.logical_slots', '');
SELECT pg_catalog.pg_extension_config_dump('windowstream.logical_tables', '');

CREATE FUNCTION windowstream.skip_gap(view regclass, skip_backlog boolean DEFAULT false)
RETURNS void STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_skip_gap';
COMMENT ON FUNCTION windowstream.skip_gap IS
    'lets a view with a logical source go on without the rows that its slot can no longer deliver';

CREATE FUNCTION windowstream.accept_columns(view regclass)
RETURNS void STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_accept_columns';
COMMENT ON FUNCTION windowstream.accept_columns IS
    'lets a view with a logical source convert columns that are published with another type';

CREATE FUNCTION windowstream.shard_name(view_id integer, shard integer)
RETURNS text STRICT STABLE LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_shard_name';
COMMENT ON FUNCTION windowstream.shard_name IS 'the foreign server behind a shard of a view';

CREATE FUNCTION windowstream.slot_status(view_id integer DEFAULT NULL)
RETURNS TABLE (view_name regclass, server text, slot_name text, reachable boolean,
               lag_bytes bigint, retained_wal_bytes bigint, error text)
ROWS 1 LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_slot_status';
COMMENT ON FUNCTION windowstream.slot_status IS 'asks the publishers about the slots of a view';

CREATE VIEW windowstream.slots AS SELECT * FROM windowstream.slot_status();
COMMENT ON VIEW windowstream.slots IS
    'the replication slots of logical sources; one with no view_name is waiting to be dropped';
GRANT SELECT ON windowstream.slots TO PUBLIC;

CREATE FUNCTION windowstream.sync(view regclass DEFAULT NULL, timeout interval DEFAULT '1 minute')
RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_sync';

CREATE FUNCTION windowstream.flush(view regclass) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_flush';

CREATE FUNCTION windowstream.advance_watermark(view regclass, watermark timestamptz) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_advance_watermark';

-- The windows that have not fired, as rows of the result table whose type the argument has.
CREATE FUNCTION windowstream.open_windows(anyelement) RETURNS SETOF anyelement STABLE
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_open_windows';

CREATE FUNCTION windowstream.worker_status(view regclass)
RETURNS TABLE (failed boolean, last_error text, last_error_hint text, last_error_at timestamptz,
               pid integer, waits_for_worker boolean, state_bytes bigint,
               state_reserved_bytes bigint, spilled_bytes bigint, checkpoint_bytes bigint,
               checkpoint_time interval, rows_so_far bigint, last_batch_at timestamptz)
STRICT ROWS 1
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_worker_status';

CREATE FUNCTION windowstream.set_clock(now timestamptz) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_set_clock';

CREATE FUNCTION windowstream.set_fail_point(name text, action text) RETURNS void STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_set_fail_point';

-- The minute counts from 2000. The generation keeps a restored view's samples from colliding with
-- those still being loaded.
CREATE TABLE windowstream.history (
    view_id integer,
    minute bigint,
    generation bigint,
    sampled_at timestamptz NOT NULL,
    watermark timestamptz NOT NULL,
    last_commit_at timestamptz NOT NULL,
    open_keys bigint NOT NULL,
    open_windows bigint NOT NULL,
    state_bytes bigint NOT NULL,
    spilled_bytes bigint NOT NULL,
    checkpoint_bytes bigint NOT NULL,
    rows_read bigint NOT NULL,
    rows_written bigint NOT NULL,
    late bigint NOT NULL,
    partly_late bigint NOT NULL,
    future bigint NOT NULL,
    invalid_time bigint NOT NULL,
    no_match bigint NOT NULL,
    error bigint NOT NULL,
    PRIMARY KEY (view_id, minute, generation)
);
SELECT pg_catalog.pg_extension_config_dump('windowstream.history', '');

CREATE FUNCTION windowstream.clock() RETURNS timestamptz
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_clock';

CREATE FUNCTION windowstream.oldest_queued_at(view regclass) RETURNS timestamptz STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_oldest_queued_at';

CREATE FUNCTION windowstream.next_firing(view regclass) RETURNS timestamptz STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_next_firing';

-- A view over "timestamp" stores its times as if in UTC. This reads them in another zone.
CREATE FUNCTION windowstream.stored_time(stored timestamptz, view regclass, zone text)
RETURNS timestamptz STABLE STRICT
RETURN (SELECT CASE WHEN atttypid = 'timestamptz'::regtype THEN nullif(stored, '-infinity')
                    ELSE nullif(stored, '-infinity') AT TIME ZONE 'UTC' AT TIME ZONE zone END
        FROM pg_catalog.pg_attribute WHERE attrelid = view AND attname = 'window_end');

CREATE FUNCTION windowstream.elapsed(since timestamptz, until timestamptz)
RETURNS interval IMMUTABLE STRICT
RETURN CASE WHEN isfinite(since) AND isfinite(until) THEN until - since END;

-- As of the last ANALYZE or VACUUM; NULL before it.
CREATE FUNCTION windowstream.estimated_rows(relation regclass) RETURNS float8 STABLE STRICT
RETURN (SELECT sum(reltuples::float8) FROM pg_catalog.pg_class
        WHERE relkind <> 'p' AND reltuples > 0
          AND oid IN (SELECT relation
                      UNION SELECT inhrelid FROM pg_catalog.pg_inherits
                      WHERE relation IN (SELECT pg_catalog.pg_partition_ancestors(inhrelid))));

-- worker_status gives no row for a view that the caller may neither read nor monitor.
CREATE VIEW windowstream.stats WITH (security_barrier) AS
SELECT v.result AS view_name,
       CASE WHEN v.paused THEN 'paused'
            WHEN w.failed THEN 'failed'
            WHEN x.backfilling THEN 'backfilling'
            ELSE 'running' END AS state,
       windowstream.stored_time(p.watermark, v.result, x.zone) AS watermark,
       p.rows_read,
       p.late + p.partly_late + p.future + p.invalid_time + p.no_match + p.error AS rows_quarantined,
       p.open_windows, w.state_bytes, w.last_error, w.last_error_hint, w.last_error_at,

       windowstream.stored_time(p.closed_until, v.result, x.zone) AS closed_until,
       windowstream.stored_time(p.newest_time, v.result, x.zone) AS newest_event_time,
       x.delay AS current_delay,
       windowstream.stored_time(windowstream.next_firing(v.result) + x.delay, v.result, x.zone)
           AS next_firing_waits_for,
       CASE WHEN pg_catalog.pg_has_role(c.relowner, 'USAGE') THEN p.holding_value END
           AS holding_value,
       CASE WHEN v.source = 'logical' THEN
           windowstream.shard_name(v.view_id, p.holding_shard::integer)
       END AS holding_shard,

       windowstream.elapsed(windowstream.stored_time(p.watermark, v.result, v.time_zone),
                            windowstream.clock()) AS watermark_lag,
       CASE WHEN b.queued_rows IS NOT NULL THEN
           greatest(windowstream.clock() - windowstream.oldest_queued_at(v.result), '0')
       END AS lag,
       b.queued_rows, b.queued_bytes,
       (SELECT max(s.lag_bytes) FROM windowstream.slot_status(v.view_id) s
        WHERE v.source = 'logical') AS lag_bytes,
       (SELECT max(s.retained_wal_bytes) FROM windowstream.slot_status(v.view_id) s
        WHERE v.source = 'logical') AS retained_wal_bytes,
       nullif(p.last_commit_at, '-infinity') AS last_commit_at,
       CASE WHEN x.backfilling THEN w.rows_so_far END AS backfill_rows,
       (SELECT least(w.rows_so_far / total, 1) FROM windowstream.estimated_rows(v.stream) total
        WHERE x.backfilling AND total > 0) AS backfill_progress,

       p.late AS rows_late, p.partly_late AS rows_partly_late, p.future AS rows_future,
       p.invalid_time AS rows_invalid_time, p.no_match AS rows_no_match, p.error AS rows_error,
       p.rows_written, p.updates, p.deletes, p.truncates,

       p.open_keys, w.state_reserved_bytes, w.spilled_bytes, w.checkpoint_bytes, w.checkpoint_time,
       w.pid, w.waits_for_worker, w.last_batch_at
FROM windowstream.view_catalog v
JOIN windowstream.progress p USING (view_id)
JOIN pg_catalog.pg_class c ON c.oid = v.result,
LATERAL windowstream.worker_status(v.result) w,
LATERAL windowstream.backlog(v.result) b,
LATERAL (SELECT p.position IS NULL AND v.backfill,
                p.current_delay * interval '1 microsecond',
                pg_catalog.current_setting('TimeZone')) x(backfilling, delay, zone);

-- A minute's counts reach up to the next sample, or to the present.
CREATE VIEW windowstream.stats_history WITH (security_barrier) AS
SELECT v.result AS view_name,
       timestamptz '2000-01-01 00:00+00' + h.minute * interval '1 minute' AS minute,
       d.rows_read, d.rows_written,
       d.late + d.partly_late + d.future + d.invalid_time + d.no_match + d.error AS rows_quarantined,
       d.late AS rows_late, d.partly_late AS rows_partly_late, d.future AS rows_future,
       d.invalid_time AS rows_invalid_time, d.no_match AS rows_no_match, d.error AS rows_error,
       (d.late + d.partly_late)::float8 / nullif(d.rows_read, 0) AS late_ratio,
       windowstream.stored_time(h.watermark, v.result, pg_catalog.current_setting('TimeZone'))
           AS watermark,
       windowstream.elapsed(windowstream.stored_time(h.watermark, v.result, v.time_zone),
                            h.sampled_at) AS watermark_lag,
       windowstream.elapsed(h.last_commit_at, h.sampled_at) AS lag,
       h.open_keys, h.open_windows, h.state_bytes, h.spilled_bytes, h.checkpoint_bytes
FROM windowstream.view_catalog v
JOIN windowstream.progress p USING (view_id),
LATERAL windowstream.worker_status(v.result),
LATERAL (SELECT view_id, minute, generation,
                lead(rows_read, 1, p.rows_read) OVER later - rows_read AS rows_read,
                lead(rows_written, 1, p.rows_written) OVER later - rows_written AS rows_written,
                lead(late, 1, p.late) OVER later - late AS late,
                lead(partly_late, 1, p.partly_late) OVER later - partly_late AS partly_late,
                lead(future, 1, p.future) OVER later - future AS future,
                lead(invalid_time, 1, p.invalid_time) OVER later - invalid_time AS invalid_time,
                lead(no_match, 1, p.no_match) OVER later - no_match AS no_match,
                lead(error, 1, p.error) OVER later - error AS error
         FROM windowstream.history WHERE view_id = v.view_id
         WINDOW later AS (ORDER BY generation)) d
JOIN windowstream.history h USING (view_id, minute, generation);

GRANT SELECT ON windowstream.stats, windowstream.stats_history TO PUBLIC;

CREATE FUNCTION windowstream.estimate(
    query text,
    keys bigint,
    rows_per_second float8 DEFAULT NULL,
    watermark_delay interval DEFAULT '5 seconds',
    allowed_lateness interval DEFAULT '1 minute',
    OUT open_windows bigint,
    OUT state_bytes bigint,
    OUT peak_state_bytes bigint,
    OUT result_rows_per_hour bigint)
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_estimate';

CREATE FUNCTION windowstream.verify(view regclass, since timestamptz DEFAULT '-infinity',
                                    until timestamptz DEFAULT 'infinity')
RETURNS TABLE (window_start timestamptz, window_end timestamptz, key jsonb, in_view jsonb,
               in_source jsonb)
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_verify';
COMMENT ON FUNCTION windowstream.verify IS
    'the closed windows that differ from a batch run over the source';

CREATE FUNCTION windowstream.reconcile(view regclass, since timestamptz DEFAULT '-infinity',
                                       until timestamptz DEFAULT 'infinity',
                                       force boolean DEFAULT false)
RETURNS bigint
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_reconcile';
COMMENT ON FUNCTION windowstream.reconcile IS 'rewrites the windows that verify lists';

CREATE FUNCTION windowstream.replace_view(view regclass, query text) RETURNS void
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_replace_view';
COMMENT ON FUNCTION windowstream.replace_view IS 'changes the filter or the aggregates of a view';

CREATE FUNCTION windowstream.same_values(record, record) RETURNS boolean STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_same_values';

CREATE FUNCTION windowstream.advise(view regclass, late_ratio float8 DEFAULT 0.001)
RETURNS TABLE (rows_measured bigint, median interval, p99 interval, p999 interval, max interval,
               watermark_delay interval, allowed_lateness interval, predicted_late_ratio float8)
STABLE STRICT ROWS 1
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_advise';
COMMENT ON FUNCTION windowstream.advise IS
    'the measured disorder, and the delay and lateness that it suggests';

CREATE TYPE windowstream.finding AS (severity text, topic text, finding text, remedy text);

-- It raises unless the caller may read or monitor the view.
CREATE FUNCTION windowstream.traits(view regclass, OUT is_numbered boolean, OUT by_clock boolean,
                                    OUT is_preloaded boolean)
STABLE STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_traits';

-- The parts of diagnose() run with its search path and its caller's rights. Each lists what it can
-- find, behind the condition for it.

CREATE FUNCTION windowstream.diagnose_worker(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
LATERAL (SELECT string_agg(DISTINCT pid::text, ', ') FROM pg_locks
         WHERE granted AND pid <> pg_backend_pid()
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
           AND (relation IN (v.view_name, v.quarantine) AND mode IN
                    ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
                OR relation = v.stream AND mode = 'AccessExclusiveLock')) blockers(pids),
LATERAL (VALUES
    (NOT t.is_preloaded, 'error', 'no_worker',
     'The server has not preloaded windowstream, so no view runs. Inserted rows are kept.',
     'Add windowstream to shared_preload_libraries, and restart the server.'),
    (s.waits_for_worker, 'error', 'no_worker',
     'No background worker slot is free for the view.',
     'Raise max_worker_processes, and restart the server.'),
    (s.state = 'paused', 'error', 'paused',
     'The view is paused, so no window fires.',
     format('SELECT windowstream.resume(%L);', v.view_name)),
    (s.state = 'failed', 'error', 'failed',
     'The view has failed' || coalesce(': ' || s.last_error, '. Its owner can see the cause.'),
     concat_ws(' ', coalesce(s.last_error_hint, 'Remove the cause.'),
               format('To try again at once: SELECT windowstream.resume(%L);', v.view_name))),
    (blockers.pids IS NOT NULL, 'warning', 'locked',
     format('Process %s holds a lock that the worker needs.', blockers.pids),
     'End that transaction; pg_stat_activity shows what it does.'),
    (s.state = 'backfilling', 'info', 'backfilling',
     format('The view is reading the rows that were already in %s: %s so far.',
            v.stream, s.backfill_rows),
     format('Results appear when it is done: SELECT windowstream.sync(%L, NULL);', v.view_name)),
    (pg_is_in_recovery(), 'info', 'standby',
     'This server is a standby, and shows what the primary has computed.',
     'Ask the primary about the worker.')
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose_input(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM (SELECT s.state = 'running' AND coalesce(s.queued_rows, 0) = 0 AND v.source <> 'cascade',
             s.state IN ('paused', 'failed') OR s.waits_for_worker) x(is_waiting, is_stopped),
LATERAL (VALUES
    (is_waiting AND s.rows_read = 0, 'warning', 'no_input',
     format('No row has arrived from %s.', v.stream),
     'Check that writers insert into that table, and commit. Updates are not counted.'),
    (is_waiting AND s.rows_read > 0 AND s.last_commit_at < windowstream.clock() - interval '5 min',
     'warning', 'no_input',
     format('No row has arrived from %s since %s.', v.stream,
            date_trunc('second', s.last_commit_at)),
     'Check that writers still insert into that table, and commit.'),
    (s.queued_rows > 0 AND (is_stopped OR s.lag > '10 seconds'), 'warning', 'backlog',
     format('The backlog is growing: %s rows wait in the queue, the oldest for %s. None is lost.',
            s.queued_rows, date_trunc('second', s.lag)),
     CASE WHEN is_stopped THEN 'Get the view running again, or drop it.'
          ELSE 'Make the query or the triggers on its result cheaper, or set '
               'windowstream.backlog_action to slow_writers.' END),
    (s.retained_wal_bytes > CASE WHEN is_stopped THEN 0
                                 ELSE pg_size_bytes(current_setting('max_wal_size')) END,
     'warning', 'retained_wal',
     format('A replication slot of the view retains %s of WAL.',
            pg_size_pretty(s.retained_wal_bytes)),
     CASE WHEN is_stopped THEN 'Get the view running again, or drop it.'
          ELSE 'End long transactions on the publisher, and let the view catch up.' END
     || ' max_slot_wal_keep_size protects the disk, at the cost of the slot.')
) f(applies, severity, topic, finding, remedy)
WHERE applies
UNION ALL
SELECT 'error', 'unreachable',
       concat_ws(' ', format('Server "%s" cannot be reached, and holds the watermark.', server), error),
       'Bring the server back, or correct its options or user mapping.'
FROM windowstream.slots WHERE v.source = 'logical' AND view_name = v.view_name AND NOT reachable
$$;

-- stats gives only a lower bound, which will do where the windows cannot be read or are many.
CREATE FUNCTION windowstream.awaited_time(s windowstream.stats) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
    first_end timestamptz;
BEGIN
    IF s.open_keys > 100000 THEN
        RETURN s.next_firing_waits_for;
    END IF;
    EXECUTE format('SELECT min(window_end) FROM windowstream.open_windows(NULL::%s)', s.view_name)
    INTO first_end;
    RETURN first_end + s.current_delay;
EXCEPTION WHEN OTHERS THEN
    RETURN s.next_firing_waits_for;
END $$;

CREATE FUNCTION windowstream.diagnose_watermark(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
windowstream.awaited_time(s) awaited,
LATERAL (SELECT awaited IS NOT NULL AND NOT t.is_numbered,
                coalesce(s.watermark, '-infinity') < s.newest_event_time - s.current_delay
                    AND (v.watermark_by IS NOT NULL OR s.holding_shard IS NOT NULL),
                concat_ws(' on ', v.watermark_by || coalesce(' = ' || s.holding_value, ''),
                          'shard "' || s.holding_shard || '"')) x(waits, is_held, holder),
LATERAL (VALUES
    (waits AND t.by_clock, 'info', 'waiting',
     format('The next window fires when the clock reaches %s.', awaited),
     'Read the live view for the open windows, or set emit_every.'),
    (waits AND v.source = 'cascade', 'info', 'waiting',
     format('The next window fires when %s has closed its windows up to %s.', v.stream, awaited),
     format('SELECT * FROM windowstream.diagnose(%L);', v.stream)),
    (waits AND is_held, CASE WHEN s.newest_event_time >= awaited THEN 'warning' ELSE 'info' END,
     'held_watermark',
     format('The watermark is held back by %s. The next window waits for an event time of %s '
            'from there; the newest from anywhere is %s.', holder, awaited, s.newest_event_time),
     'See why that part of the stream is behind. If it is only quiet, set or shorten idle_timeout.'),
    (waits AND NOT (is_held OR t.by_clock OR v.source = 'cascade'),
     CASE WHEN v.idle_timeout IS NULL AND s.last_commit_at < windowstream.clock() - interval '1 min'
               AND awaited < windowstream.clock()
          THEN 'warning' ELSE 'info' END, 'waiting',
     format('The next window fires when a row arrives with an event time of %s or later. The '
            'newest so far is %s, and only rows move the watermark%s.', awaited, s.newest_event_time,
            ', until none has come for ' || v.idle_timeout),
     format('To fire on a quiet stream, set idle_timeout. To fire now: '
            'SELECT windowstream.advance_watermark(%L, %L);', v.view_name, awaited - s.current_delay)),
    (t.is_numbered AND s.open_keys > 0, 'info', 'waiting',
     'A count or global window fires only with the row that completes it.',
     'Read the live view for the open windows, or set state_ttl.'),
    (s.watermark = 'infinity', 'warning', 'ended',
     'The stream was ended by advance_watermark, so every new row is late.',
     'Create the view again, or count the late rows with windowstream.reconcile().'),
    (s.watermark_lag < '-1 hour', 'warning', 'future',
     format('The watermark is in the future, at %s, so rows of the present are late.', s.watermark),
     'Create the view again with max_future on. For epoch milliseconds use '
     'windowstream.from_epoch_ms(), since to_timestamp() takes seconds.'),
    (s.newest_event_time BETWEEN '1970-01-15Z' AND '1970-02-15Z', 'warning', 'past',
     'Event times are in early 1970, as when epoch seconds are read as milliseconds.',
     'For epoch seconds use to_timestamp().')
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.latest_future_time(quarantine regclass) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
    latest timestamptz;
BEGIN
    EXECUTE format($q$ SELECT event_time FROM %s WHERE reason = 'future'
                       ORDER BY quarantine_id DESC LIMIT 1 $q$, quarantine) INTO latest;
    RETURN latest;
EXCEPTION WHEN insufficient_privilege THEN
    RETURN NULL;
END $$;

CREATE FUNCTION windowstream.diagnose_quarantine(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, format('Of %s rows in the last hour, %s %s', h.total, rows, finding), remedy
FROM (SELECT sum(rows_read) AS total, sum(rows_late + rows_partly_late) AS late,
             sum(rows_future) AS future, sum(rows_invalid_time) AS invalid_time,
             sum(rows_no_match) AS no_match, sum(rows_error) AS error
      FROM windowstream.stats_history
      WHERE view_name = v.view_name AND minute >= windowstream.clock() - interval '1 hour') h,
LATERAL (SELECT CASE WHEN h.future > 0 THEN windowstream.latest_future_time(v.quarantine) END) x(latest),
LATERAL (VALUES
    (CASE WHEN h.late >= 0.01 * h.total THEN h.late END, 'late_rows',
     'came late, after a window of theirs had closed.',
     format('windowstream.advise(%1$L) suggests a watermark_delay and allowed_lateness, and '
            'windowstream.reconcile(%1$L) counts the late rows. If one writer lags, see '
            'watermark_by.', v.view_name)),
    (h.future, 'future',
     concat('had an event time in the future', ', such as ' || latest, '.',
            CASE WHEN latest > '10000-01-01Z' THEN ' That is epoch milliseconds read as seconds.' END),
     CASE WHEN latest > '10000-01-01Z' THEN 'Use windowstream.from_epoch_ms() for the event time.'
          ELSE 'Check the writers'' clocks and time zones, or raise max_future. For epoch '
               'milliseconds use windowstream.from_epoch_ms().' END),
    (h.invalid_time, 'invalid_time', 'had a null, infinite or extreme event time.',
     format('See %s, and correct the writers or filter these rows out.', v.quarantine)),
    (h.no_match, 'no_match', 'found no match in a joined table.',
     format('See %s. Insert the missing rows first, or use LEFT JOIN.', v.quarantine)),
    (h.error, 'errors', 'raised an error, or their windows did.',
     format('See the detail in %s, and guard the expression with windowstream.replace_view().',
            v.quarantine))
) f(rows, topic, finding, remedy)
WHERE rows > 0
$$;

-- State that is healthy falls again when windows close, so it counts as growing only at its peak.
CREATE FUNCTION windowstream.diagnose_state(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
(SELECT (array_agg(state_bytes ORDER BY minute))[1] AS first, max(state_bytes) AS peak
 FROM windowstream.stats_history
 WHERE view_name = v.view_name AND minute >= windowstream.clock() - interval '1 hour') h,
LATERAL (SELECT CASE
    WHEN t.is_numbered AND v.state_ttl IS NULL
    THEN 'Set state_ttl, which frees the keys that get no more rows.'
    ELSE 'State is freed when windows close: check that the watermark moves, and shorten '
         'allowed_lateness or the window, or use fewer keys. DISTINCT and ordered aggregates keep '
         'their inputs.' END) x(shrink),
LATERAL (VALUES
    (s.state_bytes >= greatest(1024 * 1024, 2 * h.first, h.peak) AND h.first IS NOT NULL,
     'growing_state',
     format('The state has grown from %s to %s within the last hour, for %s keys.',
            pg_size_pretty(h.first), pg_size_pretty(s.state_bytes), s.open_keys), shrink),
    (s.spilled_bytes > 0, 'spill',
     format('%s of state does not fit in shared memory, which slows the view.',
            pg_size_pretty(s.spilled_bytes)),
     'Raise windowstream.max_state_memory, and reload. ' || shrink)
) f(applies, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose(view regclass) RETURNS SETOF windowstream.finding STRICT
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    s windowstream.stats;
    v windowstream.views;
BEGIN
    PERFORM windowstream.traits(view);
    SELECT * INTO s FROM windowstream.stats WHERE view_name = view;
    SELECT * INTO v FROM windowstream.views WHERE view_name = view;
    RETURN QUERY
    SELECT * FROM (SELECT * FROM windowstream.diagnose_worker(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_input(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_watermark(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_quarantine(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_state(s, v)) f
    ORDER BY array_position('{error,warning,info}', f.severity), f.topic;
    IF NOT FOUND THEN
        RETURN NEXT ('info'::text, 'ok'::text, 'Nothing is wrong, and no window waits to fire.'::text,
                     'Nothing to do.'::text);
    END IF;
END $$;
COMMENT ON FUNCTION windowstream.diagnose IS 'what holds a view up, and what to do about it';

-- Each of the tables above ignores a subscription's rows, and wakes the workers after a restore.
CREATE FUNCTION windowstream.skip_replicated() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_skip_replicated';
CREATE FUNCTION windowstream.announce_load() RETURNS trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_announce_load';
REVOKE ALL ON FUNCTION windowstream.skip_replicated(), windowstream.announce_load() FROM PUBLIC;

DO $$
DECLARE
    relation regclass;
BEGIN
    FOR relation IN SELECT unnest(extconfig) FROM pg_extension WHERE extname = 'windowstream' LOOP
        CONTINUE WHEN (SELECT relkind FROM pg_class WHERE oid = relation) <> 'r';
        EXECUTE format('CREATE TRIGGER skip_replicated BEFORE INSERT OR UPDATE OR DELETE ON %s
                        FOR EACH ROW EXECUTE FUNCTION windowstream.skip_replicated()', relation);
        EXECUTE format('ALTER TABLE %s ENABLE REPLICA TRIGGER skip_replicated', relation);
        EXECUTE format('CREATE TRIGGER announce_load AFTER INSERT ON %s
                        EXECUTE FUNCTION windowstream.announce_load()', relation);
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER announce_load', relation);
    END LOOP;
END $$;

-- Closes the extension's tables to ordinary roles, whatever the default privileges are.
DO $$
DECLARE
    relation regclass;
    grantee text;
BEGIN
    FOR relation, grantee IN
        SELECT DISTINCT c.oid, CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
        FROM pg_catalog.pg_class c, pg_catalog.aclexplode(relacl) a
        WHERE relnamespace = 'windowstream'::regnamespace AND relkind IN ('r', 'S')
          AND a.grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s', relation, grantee);
    END LOOP;
END $$;

-- These come last, so that they do not fire for this script.

CREATE FUNCTION windowstream.before_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_before_ddl';

CREATE EVENT TRIGGER windowstream_before_ddl ON ddl_command_start
WHEN TAG IN ('DROP EXTENSION', 'DROP SCHEMA', 'DROP OWNED')
EXECUTE FUNCTION windowstream.before_ddl();
ALTER EVENT TRIGGER windowstream_before_ddl ENABLE ALWAYS;

CREATE FUNCTION windowstream.after_drop() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_after_drop';

CREATE EVENT TRIGGER windowstream_after_drop ON sql_drop
EXECUTE FUNCTION windowstream.after_drop();
ALTER EVENT TRIGGER windowstream_after_drop ENABLE ALWAYS;

CREATE FUNCTION windowstream.after_ddl() RETURNS event_trigger
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_after_ddl';

CREATE EVENT TRIGGER windowstream_after_ddl ON ddl_command_end
EXECUTE FUNCTION windowstream.after_ddl();
ALTER EVENT TRIGGER windowstream_after_ddl ENABLE ALWAYS;
