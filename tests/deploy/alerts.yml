# For `promtool test rules`: each alert is silent on a healthy server, and fires on its fault.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'freecell_calls_total{instance="a",reason=""}', values: 0+100x60}
      - {series: 'freecell_calls_total{instance="a",reason="INTERNAL"}', values: 0x55 1x5}
      - {series: 'freecell_calls_total{instance="a",reason="SOLVER_BUSY"}', values: 0x30 0+10x30}
      - {series: 'freecell_verdicts_total{instance="a",stop_reason="MEMORY_LIMIT"}', values: 0x55 1x5}
      - {series: 'freecell_call_seconds_bucket{method="GetDeal",le="0.1"}', values: 0+100x30 3000+50x30}
      - {series: 'freecell_call_seconds_bucket{method="GetDeal",le="1.0"}', values: 0+100x61}
      - {series: 'freecell_call_seconds_bucket{method="GetDeal",le="+Inf"}', values: 0+100x61}
      - {series: 'freecell_build_info{job="freecell",instance="a"}', values: 1x50}
      - {series: 'up{job="freecell",instance="a"}', values: 1x50 0x10}
      - {series: 'up{job="another"}', values: 0x60}
      - {series: 'up{job="freecell",instance="another-teams-pod"}', values: 0x60}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 25m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="FreeCellBug"}', value: 1}
          - {labels: '{alertname="FreeCellReplicaDown"}', value: 1}
          - {labels: '{alertname="FreeCellGone"}', value: 1}
          - {labels: '{alertname="FreeCellOverloaded"}', value: 1}
          - {labels: '{alertname="FreeCellOutOfSearchMemory"}', value: 1}
          - {labels: '{alertname="FreeCellSlow"}', value: 1}
