---
- name: Both engines run, are copied and are backed up under a UID that no image knows
  hosts: all
  gather_facts: false
  vars:
    home: molecule-openshift
    engines: [mariadb, mysql]
    uid: "1000680000"
  tasks:
    - name: The cluster's APIs are known
      ansible.builtin.command: kubectl api-resources --output=name
      register: apis
      changed_when: false

    - name: The scenario is skipped
      when: "'mutatingadmissionpolicies' not in apis.stdout or 'config.openshift.io' in apis.stdout"
      block:
        - name: The reason is given
          ansible.builtin.debug:
            msg: "Skipped: this needs MutatingAdmissionPolicy, on a cluster that is not OpenShift."
        - name: Nothing else is done
          ansible.builtin.meta: end_play

    - name: Pods are treated as on OpenShift
      kubernetes.core.k8s:
        src: "{{ playbook_dir }}/files/platform.yaml"

    - name: Each namespace has its range
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: "{{ item.key }}"
            labels: {first-uid: "{{ item.value }}"}
      loop: "{{ {home: uid, 'dba-operator': '1000670000'} | dict2items }}"

    # Nothing listens at that proxy. NO_PROXY has the Services' range, as on OpenShift, but not loopback.
    - name: The operator starts anew, behind a proxy
      ansible.builtin.shell: |
        set -e
        until [[ $(kubectl run probe -n dba-operator --image=none --dry-run=server 2>&1) == *Policy* ]]; do
          ((SECONDS < 60)); sleep 0.5
        done
        api=$(kubectl get service kubernetes -n default -o jsonpath='{.spec.clusterIP}')
        kubectl set env -n dba-operator deployment/dba-operator \
          HTTP_PROXY=http://127.0.0.1:9 HTTPS_PROXY=http://127.0.0.1:9 NO_PROXY=".cluster.local,.svc,${api%.*}.0/24"
        kubectl rollout status -n dba-operator deployment/dba-operator --timeout=300s >&2
      args: {executable: bash}
      changed_when: true

    - name: The servers are applied
      kubernetes.core.k8s:
        definition:
          apiVersion: db.example.com/v1
          kind: "{{ item }}"
          metadata: {name: "{{ item | lower }}", namespace: "{{ home }}"}
          spec: {backupPolicy: {verify: true}, storage: {size: 1Gi}}
      loop: [MariaDB, MySQL]

    - name: Each takes a row, gives a copy to a second member, and is backed up
      ansible.builtin.script: files/use.sh {{ home }} {{ item }}
      loop: "{{ engines }}"
      register: used

    - name: The second members have the row, and every process had the namespace's UID
      ansible.builtin.assert:
        quiet: true
        that: item.stdout_lines == ['row 7', 'server ' ~ uid, 'backup ' ~ uid, 'operator 1000670000']
      loop: "{{ used.results }}"
      loop_control: {label: "{{ item.item }}"}
