---
- name: The pod for the work is rendered
  ansible.builtin.set_fact:
    job_pod_template: "{{ lookup('ansible.builtin.template', 'pod.yaml.j2') | from_yaml }}"
