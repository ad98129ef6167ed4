---
- name: Lose the primary, the table and the namespace
  hosts: all
  gather_facts: false
  vars_files: [vars/trial.yml]
  tasks:
    - name: The server fails over, the clients write on and stop, and then the table is dropped
      ansible.builtin.command:
        argv: "{{ witness + ['spoil', home, kind, 'shop', notes] }}"
        chdir: "{{ checkout }}"
      changed_when: true

    - name: Nothing is left but the bucket
      ansible.builtin.command: kubectl delete namespace --timeout=300s {{ home }}
      changed_when: true
