# For "promtool test rules": every alert fires for the sick view, and none for the healthy one.
rule_files: [../../docs/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'sql_windowstream_status{view="sick", col="failed"}', values: 1+0x30}
      - {series: 'sql_windowstream_lag_seconds{view="sick", col="queue"}', values: 0+60x30}
      - {series: 'sql_windowstream_lag_seconds{view="sick", col="watermark"}', values: 5+60x30}
      - {series: 'sql_windowstream_open{view="sick", col="windows"}', values: 3+0x30}
      - {series: 'sql_windowstream_rows_total{view="sick", col="read"}', values: 0+1000x30}
      - {series: 'sql_windowstream_rows_total{view="sick", col="late"}', values: 0+20x30}
      - {series: 'sql_windowstream_rows_total{view="sick", col="error"}', values: 0+1x30}
      - {series: 'sql_windowstream_bytes{view="sick", col="spilled"}', values: 1000+0x30}
      - {series: 'sql_windowstream_bytes{view="sick", col="retained_wal"}', values: 5000000000+0x30}
      - {series: 'sql_windowstream_status{view="healthy", col="failed"}', values: 0+0x30}
      - {series: 'sql_windowstream_status{view="healthy", col="running"}', values: 1+0x30}
      - {series: 'sql_windowstream_lag_seconds{view="healthy", col="queue"}', values: 0+0x30}
      - {series: 'sql_windowstream_lag_seconds{view="healthy", col="watermark"}', values: 3600+0x30}
      - {series: 'sql_windowstream_open{view="healthy", col="windows"}', values: 3+0x30}
      - {series: 'sql_windowstream_rows_total{view="healthy", col="read"}', values: 0+1000x30}
      - {series: 'sql_windowstream_rows_total{view="healthy", col="late"}', values: 0+1x30}
      - {series: 'sql_windowstream_rows_total{view="healthy", col="error"}', values: 7+0x30}
      - {series: 'sql_windowstream_bytes{view="healthy", col="spilled"}', values: 0+0x30}
      - {series: 'sql_windowstream_bytes{view="healthy", col="retained_wal"}', values: 1000+0x30}
    promql_expr_test:
      - expr: count by (view) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{view="sick"}', value: 7}]
