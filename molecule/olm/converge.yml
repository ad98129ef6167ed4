---
- name: Install, upgrade and remove the operator through OLM
  hosts: all
  gather_facts: false
  vars_files: [vars/trial.yml]
  tasks:
    - name: What is lacking is known
      ansible.builtin.shell: |
        kubectl get crd subscriptions.operators.coreos.com >/dev/null || echo "OLM in the cluster"
        for tool in opm operator-sdk skopeo; do command -v $tool >/dev/null || echo "$tool on PATH"; done
        [ -n "$OPM_IMAGE" ] || echo "OPM_IMAGE, naming an image of opm"
        [ -n "$LOCAL_REGISTRY" ] || echo "the local cluster's registry"
      register: lacking
      changed_when: false

    - name: The scenario is skipped
      when: lacking.stdout != ''
      block:
        - name: The reason is given
          ansible.builtin.debug:
            msg: "Skipped: this needs {{ lacking.stdout_lines | join('; ') }}."
        - name: Nothing else is done
          ansible.builtin.meta: end_play

    - name: Two releases are in the registry, and pass the tools' checks
      ansible.builtin.import_tasks: tasks/release.yml

    - name: The operator that `make deploy` put there is out of the way
      ansible.builtin.command: dba uninstall
      changed_when: true

    - name: Each mode works
      ansible.builtin.include_tasks: tasks/mode.yml
      loop: "{{ modes }}"
      loop_control: {loop_var: mode, label: "{{ mode.name }}"}
