---
- name: Status tells how it stands
  ansible.builtin.set_stats:
    aggregate: false
    data:
      status: "{{ plan.status }}"

- name: What has ended is tidied up
  ansible.builtin.include_tasks: end.yml
  when: plan.end is not none
