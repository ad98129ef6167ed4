---
argument_specs:
  main:
    short_description: Keeps the Deployment that archives binlogs
    options:
      plan:
        description: The server's plan, as dba.operator.plan returns it.
        type: dict
        required: true
