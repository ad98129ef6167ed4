---
argument_specs:
  main:
    short_description: Keeps the volume for backups
    options:
      backup_volume_wanted:
        description: Its size, class and access modes, as a plan gives them.
        type: dict
        required: true
      backup_volume_labels:
        description: The labels of the server's backup pods.
        type: dict
        required: true
