---
# Expects `resource`: a Backup or a Restore, as the API server returns it.
- name: Take a backup or a restore one step further
  hosts: localhost
  gather_facts: false
  vars_files: [vars/security.yml]
  module_defaults:
    kubernetes.core.k8s:
      namespace: "{{ resource.metadata.namespace }}"

  tasks:
    - name: Its next step is known
      dba.operator.plan_run:
        resource: "{{ resource }}"
      register: plan

    - name: Its Job is started, once
      when: plan.work is not none
      module_defaults:
        kubernetes.core.k8s:
          namespace: "{{ resource.metadata.namespace }}"
          apply: true
          server_side_apply: {field_manager: dba-operator, force_conflicts: true}
      block:
        - name: The Job and what it needs exist
          ansible.builtin.include_role: {name: run_job}

    - name: Its owner can see how it stands
      ansible.builtin.import_role: {name: run_report}
