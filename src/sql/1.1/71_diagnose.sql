
-- These two raise unless the caller may read or monitor the view.
CREATE FUNCTION windowstream.view_id(view regclass) RETURNS integer STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_view_id';

-- Why a view's windows cut through its parent's, or NULL.
CREATE FUNCTION windowstream.misalignment(view regclass, OUT reason text, OUT remedy text)
STABLE STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_misalignment';

-- Was the view's capture disabled for a time, with nothing done about that since?
CREATE FUNCTION windowstream.has_missed_rows(view regclass) RETURNS boolean STABLE STRICT
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_has_missed_rows';

CREATE OR REPLACE FUNCTION windowstream.diagnose_input(s windowstream.stats, v windowstream.views)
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
FROM windowstream.slot_status(windowstream.view_id(v.view_name))
WHERE v.source = 'logical' AND NOT reachable
$$;

CREATE OR REPLACE FUNCTION windowstream.diagnose_watermark(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
windowstream.watermark_clock(v.view_name) k,
windowstream.awaited_time(s) awaited,
LATERAL (SELECT awaited IS NOT NULL AND NOT t.is_numbered,
                coalesce(s.watermark, '-infinity') < s.newest_event_time - s.current_delay - k.behind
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
     format('%sTo fire now: SELECT windowstream.advance_watermark(%L, %L);',
            CASE WHEN v.idle_timeout IS NULL THEN 'To fire on a quiet stream, set idle_timeout. ' END,
            v.view_name, awaited - s.current_delay)),
    (waits AND k.behind > '0' AND v.source <> 'cascade', 'info', 'local_time',
     format('Windows wait up to %s longer, until no instant can give a time in them: the event time '
            'is a date, or its zone is not a constant.', date_trunc('minute', k.behind + '1 s')),
     'Read the live view for the open windows, or give each time zone a view of its own.'),
    (t.is_numbered AND s.open_keys > 0, 'info', 'waiting',
     'A count or global window fires only with the row that completes it.',
     'Read the live view for the open windows, or set state_ttl.'),
    (s.watermark = 'infinity', 'warning', 'ended',
     'The stream was ended by advance_watermark, so every new row is late.',
     'Start again with windowstream.reset_view(), or count the late rows with windowstream.reconcile().'),
    -- Under max_future, rows take it there only if the query shifts their times.
    (s.watermark_lag < '-1 hour'
         AND (v.max_future IS NULL OR s.rows_late > 0
              OR s.watermark > coalesce(s.newest_event_time, '-infinity')),
     'warning', 'future',
     format('The watermark is in the future, at %s, so rows of the present are late.', s.watermark),
     'Set max_future, and call windowstream.reset_view(). For epoch milliseconds use '
     'windowstream.from_epoch_ms(), since to_timestamp() takes seconds.'),
    (s.newest_event_time BETWEEN '1970-01-15Z' AND '1970-02-15Z', 'warning', 'past',
     'Event times are in early 1970, as when epoch seconds are read as milliseconds.',
     'For epoch seconds use to_timestamp().')
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE OR REPLACE FUNCTION windowstream.diagnose_quarantine(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, format('Of %s rows in the last hour, %s %s', h.total, rows, finding), remedy
FROM (SELECT sum(rows_read) AS total, sum(rows_late + rows_partly_late) AS late,
             sum(rows_future) AS future, sum(rows_invalid_time) AS invalid_time,
             sum(rows_no_match) AS no_match, sum(rows_error) AS error
      FROM windowstream.stats_history
      WHERE view_name = v.view_name AND minute >= windowstream.clock() - interval '1 hour') h,
windowstream.watermark_clock(v.view_name) k,
LATERAL (SELECT CASE WHEN h.future > 0 THEN windowstream.latest_future_time(v.quarantine) END) x(latest),
LATERAL (VALUES
    (CASE WHEN h.late >= 0.01 * h.total THEN h.late END, 'late_rows',
     'came late, after a window of theirs had closed.',
     format('windowstream.advise(%1$L) suggests a watermark_delay and allowed_lateness, and '
            'windowstream.reconcile(%1$L) counts the late rows. If one writer lags, see '
            'watermark_by. To count rows that come much later, set or lengthen correct_within.',
            v.view_name)),
    (h.future, 'future',
     concat('had an event time in the future',
            ', such as ' || CASE WHEN k.is_timestamp THEN latest::timestamp::text ELSE latest::text END,
            '.',
            CASE WHEN k.is_option THEN format(' The view reads its times in time zone %s.', k.zone) END,
            CASE WHEN latest > '10000-01-01Z' THEN ' That is epoch milliseconds read as seconds.' END),
     CASE WHEN latest > '10000-01-01Z' THEN 'Use windowstream.from_epoch_ms() for the event time.'
          WHEN k.is_option THEN format(
              'If they are in another zone, name it: SELECT windowstream.set_option(%1$L, '
              '''time_zone'', %2$L); When their windows have closed, windowstream.reconcile(%1$L) '
              'counts these rows. Otherwise check the writers'' clocks, or raise max_future.',
              v.view_name, CASE WHEN k.zone ~ 'UTC$|GMT$' THEN 'Area/City' ELSE 'UTC' END)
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

-- What makes the results differ from a batch query, though no row is in quarantine.
CREATE FUNCTION windowstream.diagnose_results(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, finding, f.remedy
FROM windowstream.traits(v.view_name) t,
windowstream.misalignment(v.view_name) m,
LATERAL (VALUES
    (s.updates + s.deletes + s.truncates > 0 AND NOT v.corrects, 'changed_rows',
     format('The view counts inserts only. It has not followed the updates (%s), deletes (%s) and '
            'truncates (%s) of %s.', s.updates, s.deletes, s.truncates, v.stream),
     'Purging old rows does no harm. ' ||
     CASE WHEN t.is_numbered OR t.by_clock OR v.keep_last IS NOT NULL OR v.keep_near IS NOT NULL
          THEN 'For other changes, insert a new row: these windows cannot be recomputed.'
          ELSE format('After other changes, windowstream.verify(%1$L) lists the closed windows that '
                      'differ, and windowstream.reconcile(%1$L, force => true) rewrites them from '
                      'the rows that are left. Give it a since after any purge. To follow changes '
                      'as they come, set the option correct_within.', v.view_name) END),
    (windowstream.has_missed_rows(v.view_name), 'missed_rows',
     format('The triggers of %s were disabled for a time. Rows inserted meanwhile are not counted.',
            v.stream),
     format('windowstream.reconcile(%1$L) adds them, unless the windows depend on how rows '
            'arrive. To go on without them, call windowstream.repair_capture(%1$L).', v.view_name)),
    (m.reason IS NOT NULL, 'misaligned',
     format('The windows cut through those of %s, each of which counts wholly on one side of a boundary. %s',
            v.stream, m.reason),
     m.remedy)
) f(applies, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose_corrections(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.missing_index(v.view_name) statement,
LATERAL (VALUES
    (statement IS NOT NULL, 'warning', 'missing_index',
     format('A correction may have to scan %s, which has no index that finds the rows of a window.',
            v.stream),
     statement),
    (s.corrections_pending > 0, 'info', 'corrections_pending',
     format('About %s windows wait for a correction, and do not close before it.',
            s.corrections_pending),
     format('To wait for them: SELECT windowstream.sync(%L);', v.view_name)),
    (s.changes_ignored > 0, 'info', 'changes_ignored',
     format('%s rows of closed windows were updated or deleted. Those windows have not changed.',
            s.changes_ignored),
     format('Purging old rows does no harm. To follow later changes, lengthen correct_within. '
            'windowstream.verify(%L) lists the closed windows that differ.', v.view_name))
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose_partitions(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'info', 'postponed_drop',
       format('Retention has passed partition %s, but has not been able to drop it yet.', expired),
       format('It is tried again every few seconds. If this lasts, end the long transactions that '
              'have read %s, and drop the objects that depend on the partition.', v.view_name)
FROM windowstream.undropped_partition(v.view_name) expired
WHERE expired IS NOT NULL
UNION ALL
SELECT 'warning', 'locked',
       format('Process %s holds a lock that the worker needs to add a partition, or to write to one.',
              string_agg(DISTINCT pid::text, ', ')),
       'If the view is behind, end that transaction; pg_stat_activity shows what it does.'
FROM pg_locks held
WHERE v.partition_every IS NOT NULL AND granted AND pid <> pg_backend_pid()
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND (relation = v.view_name AND mode = 'ShareUpdateExclusiveLock'
       OR relation IN (SELECT inhrelid FROM pg_inherits WHERE inhparent = v.view_name) AND mode IN
              ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock'))
  -- The worker itself holds these while it writes.
  AND NOT EXISTS (SELECT FROM pg_locks
                  WHERE pid = held.pid AND relation = v.view_name AND mode = 'RowExclusiveLock')
HAVING count(*) > 0
$$;

-- Whatever the default privileges are now, those who could call diagnose() still can.
GRANT EXECUTE ON FUNCTION windowstream.view_id, windowstream.misalignment,
    windowstream.has_missed_rows, windowstream.undropped_partition, windowstream.diagnose_partitions,
    windowstream.diagnose_results, windowstream.diagnose_corrections TO PUBLIC;

CREATE OR REPLACE FUNCTION windowstream.diagnose(view regclass) RETURNS SETOF windowstream.finding STRICT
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
                   SELECT * FROM windowstream.diagnose_results(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_corrections(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_partitions(s, v) UNION ALL
                   SELECT * FROM windowstream.diagnose_state(s, v)) f
    ORDER BY array_position('{error,warning,info}', f.severity), f.topic;
    IF NOT FOUND THEN
        RETURN NEXT ('info'::text, 'ok'::text, 'Nothing is wrong, and no window waits to fire.'::text,
                     'Nothing to do.'::text);
    END IF;
END $$;
