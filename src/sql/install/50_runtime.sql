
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
