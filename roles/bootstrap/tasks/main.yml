---
- name: A Restore from an earlier bootstrapFrom is gone
  kubernetes.core.k8s:
    state: absent
    api_version: db.example.com/v1
    kind: Restore
    name: "{{ plan.name }}-bootstrap"
    delete_options: {propagationPolicy: Background}
  when: plan.bootstrap.is_outdated

- name: A Restore fills the server
  kubernetes.core.k8s:
    template: restore.yaml.j2

- name: It has not failed
  ansible.builtin.fail:
    msg: >-
      Restore {{ plan.name }}-bootstrap failed: {{ plan.bootstrap.failure }}
      Correct spec.bootstrapFrom, or delete that Restore to try again.
  when: plan.bootstrap.failure is not none
