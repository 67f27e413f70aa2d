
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
