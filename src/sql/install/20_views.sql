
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
