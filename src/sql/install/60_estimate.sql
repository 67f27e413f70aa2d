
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
