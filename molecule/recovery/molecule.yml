---
# A server loses a table and then its whole namespace, and is recovered elsewhere from the bucket alone.
provisioner:
  playbooks:
    converge: converge.yml
    side_effect: disaster.yml
    verify: verify.yml
    cleanup: cleanup.yml
