# For prometheus-sql-exporter. Connect to each database that has views, as a member of pg_monitor.
# Every metric is named sql_<name>, and the label "col" tells its values apart.
jobs:
  - name: windowstream
    interval: 30s
    connections:
      - 'postgres://prometheus@/postgres?host=/var/run/postgresql&sslmode=disable'
    queries:
      - name: windowstream_status
        help: 1 if the view is in this state, else 0
        labels: [view]
        values: [running, backfilling, paused, failed, waits_for_worker]
        allow_zero_rows: true
        query: |
          SELECT view_name::text AS view,
                 (state = 'running')::int AS running, (state = 'backfilling')::int AS backfilling,
                 (state = 'paused')::int AS paused, (state = 'failed')::int AS failed,
                 waits_for_worker::int
          FROM windowstream.stats

      - name: windowstream_rows_total
        help: Rows since the view was created
        labels: [view]
        values: [read, written, late, future, invalid_time, no_match, error]
        allow_zero_rows: true
        query: |
          SELECT view_name::text AS view, rows_read AS read, rows_written AS written,
                 rows_late + rows_partly_late AS late, rows_future AS future,
                 rows_invalid_time AS invalid_time, rows_no_match AS no_match, rows_error AS error
          FROM windowstream.stats

      - name: windowstream_lag_seconds
        help: How long the oldest queued row has waited, and how far the watermark is behind the clock
        labels: [view]
        values: [queue, watermark]
        allow_zero_rows: true
        query: |
          SELECT view_name::text AS view, coalesce(date_part('epoch', lag), 0) AS queue,
                 coalesce(date_part('epoch', watermark_lag), 0) AS watermark
          FROM windowstream.stats

      - name: windowstream_open
        help: Keys and windows in the state, and rows in the queue
        labels: [view]
        values: [keys, windows, queued_rows]
        allow_zero_rows: true
        query: |
          SELECT view_name::text AS view, open_keys AS keys, open_windows AS windows,
                 coalesce(queued_rows, 0) AS queued_rows
          FROM windowstream.stats

      - name: windowstream_bytes
        help: Sizes of the state, the checkpoint, the queue and the WAL that a slot holds
        labels: [view]
        values: [state, spilled, checkpoint, queued, slot_lag, retained_wal]
        allow_zero_rows: true
        query: |
          SELECT view_name::text AS view, coalesce(state_bytes, 0) AS state,
                 coalesce(spilled_bytes, 0) AS spilled, coalesce(checkpoint_bytes, 0) AS checkpoint,
                 coalesce(queued_bytes, 0) AS queued, coalesce(lag_bytes, 0) AS slot_lag,
                 coalesce(retained_wal_bytes, 0) AS retained_wal
          FROM windowstream.stats
