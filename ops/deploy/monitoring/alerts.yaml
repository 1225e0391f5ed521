# Prometheus rules for one mesh, whose instances are scraped under the job name meshkeep. With several meshes, give
# each a job whose name begins with meshkeep. docs/operations.md says what to do about each alert.
groups:
  - name: meshkeep
    rules:
      - alert: MeshkeepInstanceDown
        expr: up{job=~"meshkeep.*"} == 0 or meshkeep_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is down or not ready."
      - alert: MeshkeepNoLeader
        # By up, so that it fires when every instance is gone too.
        expr: count by (job) (up{job=~"meshkeep.*"}) unless max by (job) (meshkeep_orchestrator_leading) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No orchestrator leads, so a dead worker's containers are not restored.
      - alert: MeshkeepPartitionsUnserved
        expr: >-
          max by (job) (meshkeep_partitions)
          > (sum by (job) (meshkeep_store_partitions) or 0 * max by (job) (meshkeep_partitions))
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A partition is active on no instance, so its saves and restores wait.
      - alert: MeshkeepSavesLate
        expr: max by (job, worker) (meshkeep_worker_oldest_unsaved_seconds) > 5
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.worker }} has a change that has been unsaved for {{ $value | humanizeDuration }}."
      - alert: MeshkeepStoreLag
        expr: sum by (job) (meshkeep_store_lag) > 100000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanize }} requests wait for a verdict."
      - alert: MeshkeepContainersStranded
        expr: max by (job, state) (meshkeep_containers{state=~"unowned|recovering"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} containers are {{ $labels.state }}."
      - alert: MeshkeepWorkersDying
        expr: sum by (job) (increase(meshkeep_worker_deaths_total[10m])) > 3
        labels: {severity: warning}
        annotations:
          summary: More than three workers were declared dead in ten minutes.
      - alert: MeshkeepContainerParked
        expr: max by (job, container) (meshkeep_container_parked) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.container }} has ended two workers, and stays down until `meshkeep unpark` or a new build."
      - alert: MeshkeepQuarantine
        expr: sum by (job) (increase(meshkeep_store_quarantined_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Something writes requests that the service cannot use.
      - alert: MeshkeepDeadLetters
        expr: max by (job) (meshkeep_messages_dead) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} messages took no effect and may hold goods; see `meshkeep messages list`."
      - alert: MeshkeepMessageBacklog
        # Mail for players who are away waits by design, so it is steady growth that tells of trouble.
        expr: >-
          max by (job) (deriv(meshkeep_messages_waiting[5m])) > 10
          or max by (job) (min_over_time(meshkeep_messages_returning[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Messages come faster than they are handled, or none is being carried back.
      - alert: MeshkeepPostgresBehind
        expr: min by (job) (meshkeep_postgres_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "PostgreSQL is {{ $value | humanizeDuration }} behind."
      - alert: MeshkeepDiskFilling
        expr: meshkeep_disk_free_bytes < 1e9 or predict_linear(meshkeep_disk_free_bytes[1h], 4 * 3600) < 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The data folder of {{ $labels.instance }} has under 1 GB left, or will be full within four hours."
