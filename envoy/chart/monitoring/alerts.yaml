groups:
  - name: hushproc
    rules:
      - alert: HushprocAbsent
        expr: absent(hushproc_build_info)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No guard is reporting.
          description: Routes that enforce answer HTTP 500 while it is down. If they work, mend the scrape.

      - alert: HushprocCanary
        # The second half catches a series whose first sample is already the alarm.
        expr: >-
          increase(hushproc_canary_alarms_total[10m]) > 0
          or (hushproc_canary_alarms_total > 0 unless last_over_time(hushproc_canary_alarms_total[1h] offset 10m))
        labels: {severity: critical}
        annotations:
          summary: One user's data reached another's traffic, in {{ $labels.tool }} on {{ $labels.server }}.
          description: The audit event names both users. Look for a missing access check in that tool.

      - alert: HushprocStoreFailing
        expr: sum by (namespace, job, class) (rate(hushproc_store_errors_total{class!="canceled"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Redis operations fail as {{ $labels.class }}.
          description: Masking goes on, but restores and approvals are refused. The guard's log says what to check.

      - alert: HushprocKeyNotEverywhere
        expr: >-
          count by (namespace, job, id) (hushproc_key_info)
          < on (namespace, job) group_left count by (namespace, job) (hushproc_build_info)
          and on (namespace, job, id) hushproc_key_info{active="true"}
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The key {{ $labels.id }} is active, but some replicas lack it.
          description: They cannot restore what the others hide. List it in HUSHPROC_KEYS everywhere.

      - alert: HushprocReloadFailed
        expr: hushproc_last_reload_successful == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: A change to the {{ $labels.what }} was rejected.
          description: The last good version serves, but a replica that restarts will not start. Search the log for "reload failed".

      - alert: HushprocPoliciesDiffer
        expr: count by (namespace, job) (count by (namespace, job, digest) (hushproc_policy_info)) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The replicas run different policies.
          description: What becomes of a call depends on the replica that gets it.

      - alert: HushprocOverloaded
        expr: sum by (namespace, job) (rate(hushproc_refusals_total{code="overloaded"}[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Messages are refused for lack of memory.
          description: Add replicas, or raise --max-in-flight together with the memory limit.

      - alert: HushprocManyRefusals
        expr: >-
          sum by (namespace, job, server) (rate(hushproc_messages_total{mode="enforce", outcome="refused"}[10m]))
          / sum by (namespace, job, server) (rate(hushproc_messages_total{mode="enforce"}[10m])) > 0.1
          and sum by (namespace, job, server) (increase(hushproc_messages_total{mode="enforce", outcome="refused"}[10m])) > 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the messages of {{ $labels.server }} are refused.
          description: The dashboard shows the codes and the tools. A new policy or a changed server is the usual cause.

      - alert: HushprocSlow
        expr: histogram_quantile(0.99, sum by (namespace, job, le) (rate(hushproc_inspection_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One message in a hundred takes over 250 ms to inspect.
          description: Look for CPU throttling, a slow Redis or very large results.

      - alert: HushprocPanicked
        expr: increase(hushproc_panics_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: An exchange failed on a fault in the guard.
          description: Nothing passed unread. Please report the stack from the log.
