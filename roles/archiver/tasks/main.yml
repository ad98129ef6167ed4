---
- name: Binlogs are archived
  when: plan.settings.archives
  block:
    - name: The archiver's pod is rendered
      ansible.builtin.include_role: {name: job_pod}
      vars:
        job_pod_work: "{{ plan.backup.archiver }}"

    - name: The archiver runs
      kubernetes.core.k8s:
        template: deployment.yaml.j2

- name: An archiver that was switched off is gone, and its archive stays
  kubernetes.core.k8s:
    state: absent
    api_version: apps/v1
    kind: Deployment
    name: "{{ plan.name }}-archiver"
    delete_options: {propagationPolicy: Background}
  when: not plan.settings.archives and plan.found.archiver
