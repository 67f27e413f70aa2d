
-- create_view() gains arguments. An overload would make its calls ambiguous, and dropping it would
-- lose its grants and the objects that depend on it. So it takes over those of a new function.
CREATE FUNCTION windowstream.new_create_view(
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
    retention interval DEFAULT NULL,
    time_zone text DEFAULT NULL,
    correct_within interval DEFAULT NULL,
    if_not_exists boolean DEFAULT false,
    or_replace boolean DEFAULT false,
    allow_rebuild boolean DEFAULT false,
    discard_history boolean DEFAULT false,
    partition_every interval DEFAULT NULL)
RETURNS regclass
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_create_view';

UPDATE pg_catalog.pg_proc p
SET (pronargs, pronargdefaults, proargtypes, proargnames, proargdefaults) =
    (n.pronargs, n.pronargdefaults, n.proargtypes, n.proargnames, n.proargdefaults)
FROM pg_catalog.pg_proc n
WHERE p.oid = 'windowstream.create_view'::regproc
  AND n.oid = 'windowstream.new_create_view'::regproc;

DROP FUNCTION windowstream.new_create_view;
