---
# Expects `job`: a Job of a server's CronJob. It needs no operator to run, and may have ended long ago.
- name: Show a scheduled run as a Backup
  hosts: localhost
  gather_facts: false
  module_defaults:
    kubernetes.core.k8s:
      namespace: "{{ job.metadata.namespace }}"

  tasks:
    - name: The Backup has a name
      dba.operator.plan_run:
        resource: "{{ job }}"
      register: backup

    - name: The Job's end will reach it
      kubernetes.core.k8s:
        state: patched
        api_version: batch/v1
        kind: Job
        name: "{{ job.metadata.name }}"
        definition:
          metadata:
            annotations:
              operator-sdk/primary-resource: "{{ job.metadata.namespace }}/{{ backup.name }}"
              operator-sdk/primary-resource-type: Backup.db.example.com

    # Applied, so that it gets no owner: a Backup outlives its Job and its server.
    - name: The Backup exists
      kubernetes.core.k8s:
        apply: true
        server_side_apply: {field_manager: dba-operator}
        definition:
          apiVersion: db.example.com/v1
          kind: Backup
          metadata:
            name: "{{ backup.name }}"
            annotations: {db.example.com/job: "{{ backup.job }}"}
          spec: "{{ backup.spec }}"

    - name: No second Backup is made of it
      kubernetes.core.k8s:
        state: patched
        api_version: batch/v1
        kind: Job
        name: "{{ job.metadata.name }}"
        definition:
          metadata:
            labels: {db.example.com/unrecorded: null}
