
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
