# Alerts on the metrics of sql_exporter.yml. windowstream.diagnose() tells the cause of each.
groups:
  - name: windowstream
    rules:
      - alert: WindowstreamStopped
        expr: sql_windowstream_status{col=~"failed|waits_for_worker"} == 1
        for: 2m
        labels: {severity: critical}
        annotations: {summary: 'View {{ $labels.view }} does not run: {{ $labels.col }}'}

      - alert: WindowstreamBacklog
        expr: sql_windowstream_lag_seconds{col="queue"} > 60
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'Rows wait for view {{ $labels.view }}'}

      - alert: WindowstreamWatermarkStalled
        expr: |
          sql_windowstream_lag_seconds{col="watermark"} > 900
          and deriv(sql_windowstream_lag_seconds{col="watermark"}[10m]) > 0.9
          and ignoring (col) sql_windowstream_open{col="windows"} > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'The watermark of view {{ $labels.view }} stands still'}

      - alert: WindowstreamLateRows
        expr: |
          rate(sql_windowstream_rows_total{col="late"}[15m])
          / ignoring (col) rate(sql_windowstream_rows_total{col="read"}[15m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations: {summary: 'Over 1% of the rows of view {{ $labels.view }} are late'}

      - alert: WindowstreamBadRows
        expr: increase(sql_windowstream_rows_total{col=~"future|invalid_time|no_match|error"}[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: 'View {{ $labels.view }} quarantines rows: {{ $labels.col }}'}

      - alert: WindowstreamSpills
        expr: sql_windowstream_bytes{col="spilled"} > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: 'The state of view {{ $labels.view }} does not fit in memory'}

      - alert: WindowstreamRetainsWal
        expr: sql_windowstream_bytes{col="retained_wal"} > 4e9
        for: 5m
        labels: {severity: critical}
        annotations: {summary: 'A slot of view {{ $labels.view }} retains over 4 GB of WAL'}
