---
- name: Do whatever a Widget's spec asks
  hosts: localhost
  gather_facts: false
  vars:
    widget: "{{ ansible_operator_meta }}"
  module_defaults:
    kubernetes.core.k8s:
      apply: true
      server_side_apply: {field_manager: widget, force_conflicts: true}
  tasks:
    - name: The referenced Secret is read
      kubernetes.core.k8s_info:
        kind: Secret
        namespace: "{{ widget.namespace }}"
        name: "{{ secretRef.name }}"
      register: referenced
      when: secretRef is defined

    - name: The referenced Secret exists
      ansible.builtin.fail:
        msg: "The Secret {{ secretRef.name }} does not exist."
      when: secretRef is defined and not referenced.resources

    - name: The objects exist
      kubernetes.core.k8s:
        template: widget.yml.j2

    - name: The further objects exist
      kubernetes.core.k8s:
        namespace: "{{ widget.namespace }}"
        definition: "{{ item }}"
      loop: "{{ objects | default([]) }}"

    - name: The gate is open
      kubernetes.core.k8s_info:
        kind: ConfigMap
        namespace: "{{ widget.namespace }}"
        name: "{{ gate }}"
      register: found
      until: found.resources | length > 0
      retries: 1200
      delay: 0.2
      when: gate is defined

    - name: The objects behind the gate exist
      kubernetes.core.k8s:
        definition: "{{ item }}"
      loop: "{{ afterwards | default([]) }}"

    - name: Time has passed
      ansible.builtin.command: sleep {{ sleep | int }}
      changed_when: false
      when: sleep is defined

    - name: The status is published
      ansible.builtin.set_stats:
        data:
          status: "{{ publish | default({}) }}"
        aggregate: false
