---
# What OpenShift does to pods, on plain Kubernetes: its API group is there, every pod gets a UID from its namespace's
# range, any other UID is refused, and the operator has proxy variables.
provisioner:
  playbooks:
    converge: converge.yml
    cleanup: cleanup.yml
scenario:
  test_sequence: [converge, cleanup]
