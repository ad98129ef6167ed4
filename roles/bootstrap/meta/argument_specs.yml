---
argument_specs:
  main:
    short_description: Has a Restore fill a new server
    options:
      plan:
        description: The server's plan, as dba.operator.plan returns it.
        type: dict
        required: true
