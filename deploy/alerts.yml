# Prometheus alert rules. Add this file to `rule_files`; `promtool test rules tests/deploy/alerts.yml` tries them.
groups:
  - name: freecell
    rules:
      - alert: FreeCellBug
        expr: sum by (instance) (increase(freecell_calls_total{reason="INTERNAL"}[10m])) > 0
        labels: {severity: critical}
        annotations: {summary: "A call failed inside the server. Its traceback is in the log."}

      # A replica that was removed on purpose is no longer scraped, so it has no `up`.
      - alert: FreeCellReplicaDown
        expr: up == 0 and on (job, instance) max_over_time(freecell_build_info[1d])
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A replica does not answer."}

      - alert: FreeCellGone
        expr: absent(freecell_build_info)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No replica answers."}

      - alert: FreeCellOverloaded
        expr: sum(rate(freecell_calls_total{reason="SOLVER_BUSY"}[5m])) / sum(rate(freecell_calls_total[5m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of calls are refused as busy. Add replicas."}

      - alert: FreeCellOutOfSearchMemory
        expr: sum by (instance) (increase(freecell_verdicts_total{stop_reason="MEMORY_LIMIT"}[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Searches end for lack of memory. Raise --search-memory."}

      - alert: FreeCellSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(freecell_call_seconds_bucket{method=~"GetDeal|ValidateMove"}[5m])))
          > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Cheap calls take over 0.1 s at the 99th percentile. Add replicas."}
