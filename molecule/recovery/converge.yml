---
- name: Write a ledger, and back it up on the way
  hosts: all
  gather_facts: false
  vars_files: [vars/trial.yml]
  tasks:
    - name: Both namespaces enforce the restricted level
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: "{{ item }}"
            labels: {pod-security.kubernetes.io/enforce: restricted}
      loop: ["{{ home }}", "{{ refuge }}"]

    - name: There is a bucket
      ansible.builtin.command:
        argv: "{{ witness + ['bucket', store, home] }}"
        chdir: "{{ checkout }}"
      register: bucket
      changed_when: true

    - name: The server archives to it
      kubernetes.core.k8s:
        definition:
          apiVersion: db.example.com/v1
          kind: "{{ kind }}"
          metadata: {name: shop, namespace: "{{ home }}"}
          spec:
            replicas: 3
            backupPolicy:
              storage: {s3: "{{ bucket.stdout | from_json }}"}
              archiveBinlogs: true
        wait: true
        wait_condition: {type: Healthy}
        wait_sleep: 1
        wait_timeout: 400

    - name: Clients on every node write the ledger
      ansible.builtin.command:
        argv: "{{ witness + ['start', home, kind, 'shop'] }}"
        chdir: "{{ checkout }}"
      changed_when: true

    - name: A backup is taken meanwhile
      ansible.builtin.command: dba backup shop --namespace={{ home }}
      changed_when: true
