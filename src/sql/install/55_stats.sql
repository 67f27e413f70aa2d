
-- worker_status gives no row for a view that the caller may neither read nor monitor.
CREATE VIEW windowstream.stats WITH (security_barrier) AS
SELECT v.result AS view_name,
       CASE WHEN v.paused THEN 'paused'
            WHEN w.failed THEN 'failed'
            WHEN p.position IS NULL AND v.backfill THEN 'backfilling'
            ELSE 'running' END AS state,
       nullif(p.watermark, '-infinity') AS watermark,
       p.rows_read,
       p.late + p.partly_late + p.future + p.invalid_time + p.no_match + p.error AS rows_quarantined,
       p.open_windows, w.state_bytes, w.last_error, w.last_error_hint, w.last_error_at,
       p.rows_written, p.open_keys, w.state_reserved_bytes, w.spilled_bytes, w.checkpoint_bytes,
       w.checkpoint_time, p.current_delay * interval '1 microsecond' AS current_delay,
       p.updates, p.deletes, p.truncates, b.queued_rows, b.queued_bytes, w.pid, w.last_batch_at
FROM windowstream.view_catalog v
JOIN windowstream.progress p USING (view_id),
LATERAL windowstream.worker_status(v.result) w,
LATERAL windowstream.backlog(v.result) b;

GRANT SELECT ON windowstream.stats TO PUBLIC;
