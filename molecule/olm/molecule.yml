---
# Two trial releases are cut. OLM installs the first from the catalog, upgrades it under a ledger, and removes it.
provisioner:
  playbooks:
    converge: converge.yml
    cleanup: cleanup.yml
scenario:
  test_sequence: [converge, cleanup]
