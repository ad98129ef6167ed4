---
- group: db.example.com
  version: v1
  kind: MySQL
  playbook: playbooks/server.yml
  vars:
    server: "{{ _db_example_com_mysql }}"
  markUnsafe: true
  snakeCaseParameters: false
  reconcilePeriod: 10m
  timeout: 2m
  condition: Reconciled
  watchStatus: [replication.clearedReplicas]
  dependents: &server-objects
    - {group: apps, version: v1, kind: StatefulSet, labels: &ours app.kubernetes.io/managed-by=dba-operator}
    - {version: v1, kind: ConfigMap, labels: *ours}
    - {version: v1, kind: Secret, labels: *ours}
    - {version: v1, kind: Service, labels: *ours}
    - {group: batch, version: v1, kind: CronJob, labels: *ours}
    - {group: apps, version: v1, kind: Deployment, labels: *ours}
    - {group: db.example.com, version: v1, kind: Backup, labels: db.example.com/finished, watchStatus: [phase]}
    - {group: db.example.com, version: v1, kind: Restore, labels: *ours, watchStatus: [phase]}
  references: &server-passwords
    - {version: v1, kind: Secret, nameFrom: spec.rootPasswordSecretKeyRef.name}
    - {version: v1, kind: Secret, nameFrom: spec.passwordSecretKeyRef.name}

- group: db.example.com
  version: v1
  kind: MariaDB
  playbook: playbooks/server.yml
  vars:
    server: "{{ _db_example_com_mariadb }}"
  markUnsafe: true
  snakeCaseParameters: false
  reconcilePeriod: 10m
  timeout: 2m
  condition: Reconciled
  watchStatus: [replication.clearedReplicas]
  dependents: *server-objects
  references: *server-passwords

- group: db.example.com
  version: v1
  kind: Backup
  playbook: playbooks/run.yml
  vars:
    resource: "{{ _db_example_com_backup }}"
  markUnsafe: true
  snakeCaseParameters: false
  selector: &unfinished
    matchExpressions: [{key: db.example.com/finished, operator: DoesNotExist}]
  # For progress, and for one that waits.
  reconcilePeriod: 10s
  timeout: 2m
  condition: Reconciled
  watchStatus: [phase]
  dependents: &job
    - {group: batch, version: v1, kind: Job, labels: *ours, watchStatus: [conditions]}

- group: db.example.com
  version: v1
  kind: Restore
  playbook: playbooks/run.yml
  vars:
    resource: "{{ _db_example_com_restore }}"
  markUnsafe: true
  snakeCaseParameters: false
  selector: *unfinished
  reconcilePeriod: 5s
  timeout: 2m
  condition: Reconciled
  watchStatus: [phase]
  dependents: *job

- group: batch
  version: v1
  kind: Job
  playbook: playbooks/scheduled_job.yml
  vars:
    job: "{{ _batch_job }}"
  markUnsafe: true
  snakeCaseParameters: false
  selector:
    matchLabels: {db.example.com/unrecorded: "true"}
  timeout: 2m
  manageStatus: false
  watchDependentResources: false
