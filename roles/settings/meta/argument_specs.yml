---
argument_specs:
  main:
    short_description: Claims the server's name and stores the accepted settings
    options:
      plan:
        description: The server's plan, as dba.operator.plan returns it.
        type: dict
        required: true
      pods_settled:
        description: What the pods role has settled on.
        type: dict
        required: true
