---
argument_specs:
  main:
    short_description: Reports on a Backup or a Restore, and tidies up after its end
    options:
      plan:
        description: The run's plan, as dba.operator.plan_run returns it.
        type: dict
        required: true
      resource:
        description: The Backup or Restore, as the API server returns it.
        type: dict
        required: true
