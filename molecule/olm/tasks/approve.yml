---
- name: OLM installs the version {{ version }}
  ansible.builtin.shell:
    executable: bash
    cmd: |
      set -euo pipefail
      k() { kubectl --namespace={{ mode.home }} "$@"; }
      k wait subscription/dba-operator --for=jsonpath={.status.currentCSV}=dba-operator.v{{ version }} --timeout=300s
      plans='{.items[?(@.status.phase=="RequiresApproval")].metadata.name}'
      until plan=$(k get installplan -o jsonpath="$plans") && [[ $plan ]]; do ((SECONDS < 300)); sleep 1; done
      k patch installplan "$plan" --type=merge --patch='{"spec": {"approved": true}}'
      k wait csv/dba-operator.v{{ version }} --for=create --timeout=300s
      k wait csv/dba-operator.v{{ version }} --for=jsonpath={.status.phase}=Succeeded --timeout=300s
  changed_when: true
