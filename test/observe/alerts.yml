# For `promtool test rules`. Each case lists all that fires, so no other alert may.
rule_files: [../../deploy/alerts.yml]
tests:
  - name: a lock that lasts, and not one that passes
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="locked"}', values: 0 1 0 1 1 1 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 3m, exp_samples: [] }
      - expr: &firing sum by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{alertname="CarrelLockedByAnotherProcess"}', value: 1 }]

  - name: saturation that comes and goes, but mostly comes
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="saturated"}', values: 1 2 1 0 1 1 2 0 1 1 1 0 }
    promql_expr_test:
      - expr: *firing
        eval_time: 11m
        exp_samples: [{ labels: '{alertname="CarrelSaturated"}', value: 1 }]

  - name: a disk that is filling, and not one that is merely well used
    interval: 5m
    input_series:
      - { series: 'carrel_disk_free_bytes{instance="filling"}', values: 150-1x24 }
      - { series: 'carrel_disk_free_bytes{instance="steady"}', values: 150+0x24 }
      - { series: 'carrel_disk_size_bytes{instance="filling"}', values: 1000+0x24 }
      - { series: 'carrel_disk_size_bytes{instance="steady"}', values: 1000+0x24 }
    promql_expr_test:
      - expr: sum by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 2h
        exp_samples: [{ labels: '{alertname="CarrelDiskFilling", instance="filling"}', value: 1 }]

  - name: a server that stays down, and not a restart or another job's target
    interval: 1m
    input_series:
      - { series: 'up{job="carrel"}', values: 1 0 0 1 0 0 0 1 }
      - { series: 'up{job="other"}', values: 0x7 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 6m,
          exp_samples: [{ labels: '{alertname="CarrelUnreachable"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 7m, exp_samples: [] }

  - name: an HTTP thread with no rest, and not one that is merely well used
    interval: 1m
    input_series:
      - { series: "carrel_http_busy_seconds_total", values: 0+45x15 735+60x14 1575x5 }
    promql_expr_test:
      - { expr: *firing, eval_time: 15m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 26m,
          exp_samples: [{ labels: '{alertname="CarrelHttpThreadSaturated"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 35m, exp_samples: [] }

  - name: a full disk, at once
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="disk_full"}', values: 0 1 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 0m, exp_samples: [] }
      - { expr: *firing, eval_time: 1m, exp_samples: [{ labels: '{alertname="CarrelDiskFull"}', value: 1 }] }
      - { expr: *firing, eval_time: 2m, exp_samples: [] }

  - name: a corrupt file, at once
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="corrupt"}', values: 0 2 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 0m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 1m,
          exp_samples: [{ labels: '{alertname="CarrelFileCorrupt"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 2m, exp_samples: [] }

  - name: a file that stays unreadable, and not one that is back in a moment
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="unreadable"}', values: 0 1 0 1 1 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 1m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 4m,
          exp_samples: [{ labels: '{alertname="CarrelFileUnreadable"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 5m, exp_samples: [] }

  - name: a stuck thread, at once, and not also as a crash
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="worker_stuck"}', values: 0 1 0 }
      - { series: 'carrel_workers_replaced_total{cause="stuck"}', values: 0 1 1 }
    promql_expr_test:
      - { expr: *firing, eval_time: 0m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 1m,
          exp_samples: [{ labels: '{alertname="CarrelWorkerStuck"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 2m, exp_samples: [] }

  - name: a crashed thread, for a quarter of an hour, and not the restart that resets the count
    interval: 1m
    input_series:
      - { series: 'carrel_workers_replaced_total{cause="died"}', values: 3 3 0 0 1x20 }
    promql_expr_test:
      - { expr: *firing, eval_time: 3m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 4m,
          exp_samples: [{ labels: '{alertname="CarrelWorkerCrashed"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 20m, exp_samples: [] }

  - name: jobs that stay behind, and not a burst of them
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="jobs_behind"}', values: 1x8 0 1x10 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 8m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 20m,
          exp_samples: [{ labels: '{alertname="CarrelJobsBehind"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 21m, exp_samples: [] }

  - name: a WAL that stays huge, and not an ordinary one or an import's
    interval: 1m
    input_series:
      - { series: "carrel_largest_wal_bytes", values: 4e7x19 6e8x9 4e7 6e8x15 4e7 }
    promql_expr_test:
      - { expr: *firing, eval_time: 29m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 46m,
          exp_samples: [{ labels: '{alertname="CarrelWalHeldByReader"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 47m, exp_samples: [] }

  - name: a replica that stays behind, and not one that catches up
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="replication_behind"}', values: 0 1 1 0 1 1 1 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 6m,
          exp_samples: [{ labels: '{alertname="CarrelReplicationBehind"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 7m, exp_samples: [] }

  - name: a Litestream that stays down, and not its restart
    interval: 1m
    input_series:
      - { series: "carrel_replication_up", values: 1 0 0 1 0 0 0 1 }
    promql_expr_test:
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 6m,
          exp_samples: [{ labels: '{alertname="CarrelLitestreamDown"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 7m, exp_samples: [] }

  - name: a failed drill, until one passes
    interval: 1m
    input_series:
      - { series: 'carrel_condition{condition="drill_failed"}', values: 0 1 0 }
    promql_expr_test:
      - { expr: *firing, eval_time: 0m, exp_samples: [] }
      - {
          expr: *firing,
          eval_time: 1m,
          exp_samples: [{ labels: '{alertname="CarrelRestoreDrillFailed"}', value: 1 }],
        }
      - { expr: *firing, eval_time: 2m, exp_samples: [] }
