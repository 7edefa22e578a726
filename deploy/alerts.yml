# Prometheus rules for Carrel, each named after a cause. Scrape the operator port under the job name `carrel`.
# docs/troubleshooting.md has each remedy, and `carrel status` names the tenant.
groups:
  - name: carrel
    rules:
      - alert: CarrelUnreachable
        expr: up{job="carrel"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The process is down, or its operator port does not answer.

      - alert: CarrelSaturated
        expr: avg_over_time(clamp_max(carrel_condition{condition="saturated"}, 1)[5m:15s]) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More work arrives than a database thread can do. A restart does not help.

      - alert: CarrelHttpThreadSaturated
        expr: rate(carrel_http_busy_seconds_total[5m]) > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The HTTP thread, or the whole machine, has no processor time to spare.

      - alert: CarrelLockedByAnotherProcess
        expr: carrel_condition{condition="locked"} > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Another process holds a tenant's write lock, so its saves are refused.

      - alert: CarrelDiskFull
        expr: carrel_condition{condition="disk_full"} > 0
        labels: { severity: critical }
        annotations:
          summary: The data folder's disk has no room for saves.

      - alert: CarrelDiskFilling
        expr: >-
          carrel_disk_free_bytes / carrel_disk_size_bytes < 0.2
          and predict_linear(carrel_disk_free_bytes[6h], 86400) < 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: At this rate the data folder's disk is full within a day.

      - alert: CarrelFileCorrupt
        expr: carrel_condition{condition="corrupt"} > 0
        labels: { severity: critical }
        annotations:
          summary: A tenant's file is damaged. Restore it.

      - alert: CarrelFileUnreadable
        expr: carrel_condition{condition="unreadable"} > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A tenant's file is missing, not writable, or from a newer release.

      - alert: CarrelWorkerStuck
        expr: carrel_condition{condition="worker_stuck"} > 0
        labels: { severity: warning }
        annotations:
          summary: A thread stayed inside one step. The log names its oldest request.

      - alert: CarrelWorkerCrashed
        expr: increase(carrel_workers_replaced_total{cause="died"}[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: A thread died and was replaced. The log has its error.

      - alert: CarrelJobsBehind
        expr: carrel_condition{condition="jobs_behind"} > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Due jobs have found no free place for ten minutes.

      - alert: CarrelWalHeldByReader
        expr: carrel_largest_wal_bytes > 512 * 1024 * 1024
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A process keeps a read transaction open, so a WAL cannot be emptied.

      - alert: CarrelReplicationBehind
        expr: carrel_condition{condition="replication_behind"} > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Saves are not reaching the replica.

      - alert: CarrelLitestreamDown
        expr: carrel_replication_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Litestream does not stay running.

      - alert: CarrelRestoreDrillFailed
        expr: carrel_condition{condition="drill_failed"} > 0
        labels: { severity: critical }
        annotations:
          summary: A trial restore from the replica failed.
