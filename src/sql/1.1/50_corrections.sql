
-- "follows_parent" is true for a cascade that was created over a view that corrects.
ALTER TABLE windowstream.view_catalog
    ADD correct_within interval,
    ADD follows_parent boolean NOT NULL DEFAULT false;

-- As pg_get_viewdef(), which would fail if the query were replaced while it waits.
CREATE FUNCTION windowstream.query_text(result oid, definition oid) RETURNS text STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_query_text';
GRANT EXECUTE ON FUNCTION windowstream.query_text TO PUBLIC;

CREATE OR REPLACE VIEW windowstream.views AS
SELECT result AS view_name, c.relowner::regrole AS owner, stream,
       windowstream.query_text(result, definition) AS query, paused,
       watermark_delay, allowed_lateness, max_future, backfill, quarantine_columns, source,
       publication, idle_timeout, watermark_by, max_watermark_delay, delay_quantile, limit_by,
       emit_every, emit_every_event_time, emit_every_rows, keep_last, keep_within, keep_near,
       keep_distance, state_ttl, retention,
       time_zone, live, quarantine,
       correct_within, correct_within IS NOT NULL OR follows_parent AS corrects,
       partition_every
FROM windowstream.view_catalog JOIN pg_catalog.pg_class c ON c.oid = result;

CREATE FUNCTION windowstream.purge_before(relation regclass)
RETURNS timestamptz STABLE STRICT PARALLEL RESTRICTED
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_purge_before';

-- The statement that would spare a view's corrections from scanning its table, or NULL.
CREATE FUNCTION windowstream.missing_index(view regclass) RETURNS text STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_missing_index';

-- Whatever the default privileges are now, those who could call diagnose() still can.
GRANT EXECUTE ON FUNCTION windowstream.missing_index TO PUBLIC;
