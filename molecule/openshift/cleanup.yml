---
- name: Make the cluster plain again
  hosts: all
  gather_facts: false
  tasks:
    - name: It is known whether the API group is the scenario's own
      kubernetes.core.k8s_info:
        api_version: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        label_selectors: [molecule=openshift]
      register: own

    - name: The policies and the servers are gone, and the operator runs as before
      ansible.builtin.shell: |
        set -e
        kubectl delete namespace molecule-openshift --ignore-not-found --wait=false
        kubectl label namespace dba-operator first-uid-
        kubectl delete --filename={{ (playbook_dir ~ '/files/platform.yaml') | quote }} --ignore-not-found
        kubectl set env -n dba-operator deployment/dba-operator HTTP_PROXY- HTTPS_PROXY- NO_PROXY-
        kubectl rollout status -n dba-operator deployment/dba-operator --timeout=300s
      changed_when: true
      when: own.resources != []
