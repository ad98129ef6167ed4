---
- name: Remove what the scenario made
  hosts: all
  gather_facts: false
  vars_files: [vars/trial.yml]
  tasks:
    - name: The namespaces are gone
      ansible.builtin.command: kubectl delete namespace --ignore-not-found --timeout=300s {{ home }} {{ refuge }} {{ store }}
      register: deleted
      changed_when: deleted.stdout != ''
