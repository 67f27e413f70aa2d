
CREATE FUNCTION windowstream.advise(view regclass, late_ratio float8 DEFAULT 0.001)
RETURNS TABLE (rows_measured bigint, median interval, p99 interval, p999 interval, max interval,
               watermark_delay interval, allowed_lateness interval, predicted_late_ratio float8)
STABLE STRICT ROWS 1
LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_advise';
COMMENT ON FUNCTION windowstream.advise IS
    'the measured disorder, and the delay and lateness that it suggests';

CREATE TYPE windowstream.finding AS (severity text, topic text, finding text, remedy text);

-- It raises unless the caller may read or monitor the view.
CREATE FUNCTION windowstream.traits(view regclass, OUT is_numbered boolean, OUT by_clock boolean,
                                    OUT is_preloaded boolean)
STABLE STRICT LANGUAGE c AS 'MODULE_PATHNAME', 'windowstream_traits';

-- The parts of diagnose() run with its search path and its caller's rights. Each lists what it can
-- find, behind the condition for it.

CREATE FUNCTION windowstream.diagnose_worker(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
LATERAL (SELECT string_agg(DISTINCT pid::text, ', ') FROM pg_locks
         WHERE granted AND pid <> pg_backend_pid()
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
           AND (relation IN (v.view_name, v.quarantine) AND mode IN
                    ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
                OR relation = v.stream AND mode = 'AccessExclusiveLock')) blockers(pids),
LATERAL (VALUES
    (NOT t.is_preloaded, 'error', 'no_worker',
     'The server has not preloaded windowstream, so no view runs. Inserted rows are kept.',
     'Add windowstream to shared_preload_libraries, and restart the server.'),
    (s.waits_for_worker, 'error', 'no_worker',
     'No background worker slot is free for the view.',
     'Raise max_worker_processes, and restart the server.'),
    (s.state = 'paused', 'error', 'paused',
     'The view is paused, so no window fires.',
     format('SELECT windowstream.resume(%L);', v.view_name)),
    (s.state = 'failed', 'error', 'failed',
     'The view has failed' || coalesce(': ' || s.last_error, '. Its owner can see the cause.'),
     concat_ws(' ', coalesce(s.last_error_hint, 'Remove the cause.'),
               format('To try again at once: SELECT windowstream.resume(%L);', v.view_name))),
    (blockers.pids IS NOT NULL, 'warning', 'locked',
     format('Process %s holds a lock that the worker needs.', blockers.pids),
     'End that transaction; pg_stat_activity shows what it does.'),
    (s.state = 'backfilling', 'info', 'backfilling',
     format('The view is reading the rows that were already in %s: %s so far.',
            v.stream, s.backfill_rows),
     format('Results appear when it is done: SELECT windowstream.sync(%L, NULL);', v.view_name)),
    (pg_is_in_recovery(), 'info', 'standby',
     'This server is a standby, and shows what the primary has computed.',
     'Ask the primary about the worker.')
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose_input(s windowstream.stats, v windowstream.views)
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
FROM windowstream.slots WHERE v.source = 'logical' AND view_name = v.view_name AND NOT reachable
$$;

-- stats gives only a lower bound, which will do where the windows cannot be read or are many.
CREATE FUNCTION windowstream.awaited_time(s windowstream.stats) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
    first_end timestamptz;
BEGIN
    IF s.open_keys > 100000 THEN
        RETURN s.next_firing_waits_for;
    END IF;
    EXECUTE format('SELECT min(window_end) FROM windowstream.open_windows(NULL::%s)', s.view_name)
    INTO first_end;
    RETURN first_end + s.current_delay;
EXCEPTION WHEN OTHERS THEN
    RETURN s.next_firing_waits_for;
END $$;

CREATE FUNCTION windowstream.diagnose_watermark(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT severity, topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
windowstream.awaited_time(s) awaited,
LATERAL (SELECT awaited IS NOT NULL AND NOT t.is_numbered,
                coalesce(s.watermark, '-infinity') < s.newest_event_time - s.current_delay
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
     format('To fire on a quiet stream, set idle_timeout. To fire now: '
            'SELECT windowstream.advance_watermark(%L, %L);', v.view_name, awaited - s.current_delay)),
    (t.is_numbered AND s.open_keys > 0, 'info', 'waiting',
     'A count or global window fires only with the row that completes it.',
     'Read the live view for the open windows, or set state_ttl.'),
    (s.watermark = 'infinity', 'warning', 'ended',
     'The stream was ended by advance_watermark, so every new row is late.',
     'Create the view again, or count the late rows with windowstream.reconcile().'),
    (s.watermark_lag < '-1 hour', 'warning', 'future',
     format('The watermark is in the future, at %s, so rows of the present are late.', s.watermark),
     'Create the view again with max_future on. For epoch milliseconds use '
     'windowstream.from_epoch_ms(), since to_timestamp() takes seconds.'),
    (s.newest_event_time BETWEEN '1970-01-15Z' AND '1970-02-15Z', 'warning', 'past',
     'Event times are in early 1970, as when epoch seconds are read as milliseconds.',
     'For epoch seconds use to_timestamp().')
) f(applies, severity, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.latest_future_time(quarantine regclass) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
    latest timestamptz;
BEGIN
    EXECUTE format($q$ SELECT event_time FROM %s WHERE reason = 'future'
                       ORDER BY quarantine_id DESC LIMIT 1 $q$, quarantine) INTO latest;
    RETURN latest;
EXCEPTION WHEN insufficient_privilege THEN
    RETURN NULL;
END $$;

CREATE FUNCTION windowstream.diagnose_quarantine(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, format('Of %s rows in the last hour, %s %s', h.total, rows, finding), remedy
FROM (SELECT sum(rows_read) AS total, sum(rows_late + rows_partly_late) AS late,
             sum(rows_future) AS future, sum(rows_invalid_time) AS invalid_time,
             sum(rows_no_match) AS no_match, sum(rows_error) AS error
      FROM windowstream.stats_history
      WHERE view_name = v.view_name AND minute >= windowstream.clock() - interval '1 hour') h,
LATERAL (SELECT CASE WHEN h.future > 0 THEN windowstream.latest_future_time(v.quarantine) END) x(latest),
LATERAL (VALUES
    (CASE WHEN h.late >= 0.01 * h.total THEN h.late END, 'late_rows',
     'came late, after a window of theirs had closed.',
     format('windowstream.advise(%1$L) suggests a watermark_delay and allowed_lateness, and '
            'windowstream.reconcile(%1$L) counts the late rows. If one writer lags, see '
            'watermark_by.', v.view_name)),
    (h.future, 'future',
     concat('had an event time in the future', ', such as ' || latest, '.',
            CASE WHEN latest > '10000-01-01Z' THEN ' That is epoch milliseconds read as seconds.' END),
     CASE WHEN latest > '10000-01-01Z' THEN 'Use windowstream.from_epoch_ms() for the event time.'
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

-- State that is healthy falls again when windows close, so it counts as growing only at its peak.
CREATE FUNCTION windowstream.diagnose_state(s windowstream.stats, v windowstream.views)
RETURNS SETOF windowstream.finding LANGUAGE sql AS $$
SELECT 'warning', topic, finding, remedy
FROM windowstream.traits(v.view_name) t,
(SELECT (array_agg(state_bytes ORDER BY minute))[1] AS first, max(state_bytes) AS peak
 FROM windowstream.stats_history
 WHERE view_name = v.view_name AND minute >= windowstream.clock() - interval '1 hour') h,
LATERAL (SELECT CASE
    WHEN t.is_numbered AND v.state_ttl IS NULL
    THEN 'Set state_ttl, which frees the keys that get no more rows.'
    ELSE 'State is freed when windows close: check that the watermark moves, and shorten '
         'allowed_lateness or the window, or use fewer keys. DISTINCT and ordered aggregates keep '
         'their inputs.' END) x(shrink),
LATERAL (VALUES
    (s.state_bytes >= greatest(1024 * 1024, 2 * h.first, h.peak) AND h.first IS NOT NULL,
     'growing_state',
     format('The state has grown from %s to %s within the last hour, for %s keys.',
            pg_size_pretty(h.first), pg_size_pretty(s.state_bytes), s.open_keys), shrink),
    (s.spilled_bytes > 0, 'spill',
     format('%s of state does not fit in shared memory, which slows the view.',
            pg_size_pretty(s.spilled_bytes)),
     'Raise windowstream.max_state_memory, and reload. ' || shrink)
) f(applies, topic, finding, remedy)
WHERE applies
$$;

CREATE FUNCTION windowstream.diagnose(view regclass) RETURNS SETOF windowstream.finding STRICT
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
                   SELECT * FROM windowstream.diagnose_state(s, v)) f
    ORDER BY array_position('{error,warning,info}', f.severity), f.topic;
    IF NOT FOUND THEN
        RETURN NEXT ('info'::text, 'ok'::text, 'Nothing is wrong, and no window waits to fire.'::text,
                     'Nothing to do.'::text);
    END IF;
END $$;
COMMENT ON FUNCTION windowstream.diagnose IS 'what holds a view up, and what to do about it';
