---
argument_specs:
  main:
    short_description: Keeps the backup CronJob
    options:
      plan:
        description: The server's plan, as dba.operator.plan returns it.
        type: dict
        required: true
      backup_schedule_deadline_seconds:
        description: How long one backup may take.
        type: int
        default: 72000
