---
- name: Put the ordinary installation back
  hosts: all
  gather_facts: false
  vars_files: [vars/trial.yml]
  tasks:
    - name: Nothing of the trial remains
      ansible.builtin.shell:
        cmd: |
          set -e
          kubectl delete namespace --selector=molecule=olm --timeout=300s
          dba install
          rm -rf {{ trial | quote }}
        removes: "{{ trial }}"
