---
- name: The server has a volume for its first backup
  ansible.builtin.include_role: {name: backup_volume}
  vars:
    backup_volume_wanted: "{{ plan.volume }}"
    backup_volume_labels: "{{ plan.work.labels }}"
  when: plan.volume is not none

- name: Members can find a restore that offers them data
  kubernetes.core.k8s:
    template: service.yaml.j2
  when: plan.work.offer | default(none) is not none

- name: The Job's pod is rendered
  ansible.builtin.include_role: {name: job_pod}
  vars:
    job_pod_work: "{{ plan.work }}"

- name: The Job exists
  kubernetes.core.k8s:
    template: job.yaml.j2
