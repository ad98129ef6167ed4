---
- name: Backups have a schedule
  when: plan.backup is not none
  block:
    - name: Their pod is rendered
      ansible.builtin.include_role: {name: job_pod}
      vars:
        job_pod_work: "{{ plan.backup.work }}"

    - name: The CronJob exists
      kubernetes.core.k8s:
        template: cronjob.yaml.j2

- name: A schedule that was switched off is gone, and its backups stay
  kubernetes.core.k8s:
    state: absent
    api_version: batch/v1
    kind: CronJob
    name: "{{ plan.name }}-backup"
    delete_options: {propagationPolicy: Background}
  when: plan.backup is none and plan.found.backup_schedule
