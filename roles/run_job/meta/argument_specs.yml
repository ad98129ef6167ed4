---
argument_specs:
  main:
    short_description: Starts the Job of a Backup or a Restore
    options:
      plan:
        description: The run's plan, as dba.operator.plan_run returns it.
        type: dict
        required: true
      resource:
        description: The Backup or Restore, as the API server returns it.
        type: dict
        required: true
      run_job_deadline_seconds:
        description: How long the Job may take, by the kind of its resource.
        type: dict
