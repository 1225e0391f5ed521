# promtool test rules alerts-test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy mesh is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="meshkeep", instance="a"}', values: 1+0x30}
      - {series: 'up{job="meshkeep", instance="b"}', values: 1+0x30}
      - {series: 'meshkeep_ready{job="meshkeep", instance="a"}', values: 1+0x30}
      - {series: 'meshkeep_orchestrator_leading{job="meshkeep", instance="a"}', values: 1+0x30}
      - {series: 'meshkeep_orchestrator_leading{job="meshkeep", instance="b"}', values: 0+0x30}
      - {series: 'meshkeep_partitions{job="meshkeep", instance="a"}', values: 12+0x30}
      - {series: 'meshkeep_store_partitions{job="meshkeep", instance="a"}', values: 6+0x30}
      - {series: 'meshkeep_store_partitions{job="meshkeep", instance="b"}', values: 6+0x30}
      - {series: 'meshkeep_store_lag{job="meshkeep", instance="a"}', values: 500+0x30}
      - {series: 'meshkeep_store_quarantined_total{job="meshkeep", instance="a"}', values: 7+0x30}
      - {series: 'meshkeep_worker_oldest_unsaved_seconds{job="meshkeep", worker="w1"}', values: 0.1+0x30}
      - {series: 'meshkeep_worker_deaths_total{job="meshkeep", instance="a"}', values: 9+0x30}
      - {series: 'meshkeep_containers{job="meshkeep", state="active"}', values: 300+0x30}
      - {series: 'meshkeep_containers{job="meshkeep", state="unowned"}', values: 0+0x30}
      - {series: 'meshkeep_postgres_lag_seconds{job="meshkeep", instance="a"}', values: 1+0x30}
      - {series: 'meshkeep_messages_waiting{job="meshkeep", instance="a"}', values: 500000+60x30}
      - {series: 'meshkeep_messages_dead{job="meshkeep", instance="a"}', values: 0+0x30}
      - {series: 'meshkeep_disk_free_bytes{job="meshkeep", instance="a"}', values: 50000000000+0x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: each trouble has its alert
    interval: 1m
    input_series:
      - {series: 'up{job="meshkeep", instance="a"}', values: 1+0x30}
      - {series: 'up{job="meshkeep", instance="b"}', values: 0+0x30}
      - {series: 'meshkeep_orchestrator_leading{job="meshkeep", instance="a"}', values: 0+0x30}
      - {series: 'meshkeep_partitions{job="meshkeep", instance="a"}', values: 12+0x30}
      - {series: 'meshkeep_store_lag{job="meshkeep", instance="a"}', values: 0+50000x30}
      - {series: 'meshkeep_store_quarantined_total{job="meshkeep", instance="a"}', values: 0+1x30}
      - {series: 'meshkeep_worker_oldest_unsaved_seconds{job="meshkeep", worker="w1"}', values: 0+60x30}
      - {series: 'meshkeep_worker_deaths_total{job="meshkeep", instance="a"}', values: 0+1x30}
      - {series: 'meshkeep_containers{job="meshkeep", state="unowned"}', values: 4+0x30}
      - {series: 'meshkeep_container_parked{job="meshkeep", container="vault"}', values: 1+0x30}
      - {series: 'meshkeep_postgres_lag_seconds{job="meshkeep", instance="a"}', values: 0+60x30}
      - {series: 'meshkeep_messages_waiting{job="meshkeep", instance="a"}', values: 0+6000x30}
      - {series: 'meshkeep_messages_dead{job="meshkeep", instance="a"}', values: 2+0x30}
      - {series: 'meshkeep_disk_free_bytes{job="meshkeep", instance="a"}', values: 50000000000-1000000000x30}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 30m
        exp_samples: [{labels: "{}", value: 13}]
