
-- The watermark of a view by "timestamp" is the time in this zone, plus the shift. Windows wait for
-- longer than the delay where a row's time can be "behind" that clock. is_option says that the zone
-- is the view's time_zone. All are NULL for a view that the caller may neither read nor monitor.
CREATE FUNCTION windowstream.watermark_clock(view regclass, OUT zone text, OUT shift interval,
                                             OUT behind interval, OUT is_timestamp boolean,
                                             OUT is_option boolean)
STABLE STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_watermark_clock';
GRANT EXECUTE ON FUNCTION windowstream.watermark_clock TO PUBLIC;

-- worker_status gives no row for a view that the caller may neither read nor monitor.
CREATE OR REPLACE VIEW windowstream.stats WITH (security_barrier) AS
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

       (SELECT windowstream.elapsed(windowstream.stored_time(p.watermark - k.shift, v.result, k.zone),
                                    windowstream.clock())
        FROM windowstream.watermark_clock(v.result) k) AS watermark_lag,
       CASE WHEN b.queued_rows IS NOT NULL THEN
           greatest(windowstream.clock() - windowstream.oldest_queued_at(v.result), '0')
       END AS lag,
       b.queued_rows, b.queued_bytes,
       s.lag_bytes, s.retained_wal_bytes,
       nullif(p.last_commit_at, '-infinity') AS last_commit_at,
       CASE WHEN x.backfilling THEN greatest(w.rows_so_far, p.rows_read) END AS backfill_rows,
       (SELECT least(greatest(w.rows_so_far, p.rows_read) / total, 1)
        FROM windowstream.estimated_rows(v.stream) total
        WHERE x.backfilling AND total > 0) AS backfill_progress,

       p.late AS rows_late, p.partly_late AS rows_partly_late, p.future AS rows_future,
       p.invalid_time AS rows_invalid_time, p.no_match AS rows_no_match, p.error AS rows_error,
       p.rows_written, p.updates, p.deletes, p.truncates,

       p.open_keys, w.state_reserved_bytes, w.spilled_bytes, w.checkpoint_bytes, w.checkpoint_time,
       w.pid, w.waits_for_worker, w.last_batch_at,

       coalesce(p.corrections, 0) AS corrections,
       coalesce(p.corrections_pending, 0) AS corrections_pending,
       coalesce(p.changes_ignored, 0) AS changes_ignored
FROM windowstream.view_catalog v
JOIN windowstream.progress p USING (view_id)
JOIN pg_catalog.pg_class c ON c.oid = v.result
-- This asks the publishers. The planner leaves such a join out unless its columns are read.
LEFT JOIN LATERAL (SELECT max(lag_bytes), max(retained_wal_bytes)
                   FROM windowstream.slot_status(v.view_id)
                   WHERE v.source = 'logical') s(lag_bytes, retained_wal_bytes) ON true,
LATERAL windowstream.worker_status(v.result) w,
LATERAL windowstream.backlog(v.result) b,
LATERAL (SELECT p.position IS NULL AND v.backfill OR p.backfill_from < 'infinity' IS TRUE,
                p.current_delay * interval '1 microsecond',
                pg_catalog.current_setting('TimeZone')) x(backfilling, delay, zone);

-- A minute's counts reach up to the next sample, or to the present.
CREATE OR REPLACE VIEW windowstream.stats_history WITH (security_barrier) AS
SELECT v.result AS view_name,
       timestamptz '2000-01-01 00:00+00' + h.minute * interval '1 minute' AS minute,
       d.rows_read, d.rows_written,
       d.late + d.partly_late + d.future + d.invalid_time + d.no_match + d.error AS rows_quarantined,
       d.late AS rows_late, d.partly_late AS rows_partly_late, d.future AS rows_future,
       d.invalid_time AS rows_invalid_time, d.no_match AS rows_no_match, d.error AS rows_error,
       (d.late + d.partly_late)::float8 / nullif(d.rows_read, 0) AS late_ratio,
       windowstream.stored_time(h.watermark, v.result, pg_catalog.current_setting('TimeZone'))
           AS watermark,
       windowstream.elapsed(windowstream.stored_time(h.watermark - k.shift, v.result, k.zone),
                            h.sampled_at) AS watermark_lag,
       windowstream.elapsed(h.last_commit_at, h.sampled_at) AS lag,
       h.open_keys, h.open_windows, h.state_bytes, h.spilled_bytes, h.checkpoint_bytes
FROM windowstream.view_catalog v
JOIN windowstream.progress p USING (view_id),
LATERAL windowstream.worker_status(v.result),
LATERAL windowstream.watermark_clock(v.result) k,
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
