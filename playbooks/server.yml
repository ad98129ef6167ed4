---
# Expects `server`: a MySQL or MariaDB resource, as the API server returns it.
- name: Converge a database server
  hosts: localhost
  gather_facts: false
  vars_files: [vars/security.yml]
  module_defaults:
    kubernetes.core.k8s:
      namespace: "{{ server.metadata.namespace }}"
      apply: true
      server_side_apply:
        field_manager: dba-operator
        force_conflicts: true

  pre_tasks:
    - name: The spec is sound, and its defaults are worked out
      dba.operator.plan:
        server: "{{ server }}"
      register: plan

  roles:
    - pods
    - settings
    - tls
    - credentials
    - config
    - services
    - statefulset
    - backup_schedule

  post_tasks:
    - name: Status shows the version, a pending update and the last backup
      ansible.builtin.set_stats:
        aggregate: false
        data:
          status: "{{ reported | dict2items | selectattr('value') | items2dict }}"
      vars:
        reported:
          version: "{{ plan.settings.version }}"
          pendingUpdate: "{{ pods_settled.pending }}"
          lastSuccessfulBackupTime: "{{ plan.found.last_backup or server.status.lastSuccessfulBackupTime | default(none) }}"
