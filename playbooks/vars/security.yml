---
# What every pod of ours runs under: the `restricted` level, and a read-only root.
pod_security: "{{ restricted_pod | combine({} if plan.on_openshift else pod_identity) }}"
restricted_pod:
  runAsNonRoot: true
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
# OpenShift assigns these from the namespace's range, and refuses any others.
pod_identity:
  runAsUser: 999
  runAsGroup: 999
  fsGroup: 999
container_security:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
