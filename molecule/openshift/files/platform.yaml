---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securitycontextconstraints.security.openshift.io
  labels: {molecule: openshift}
spec:
  group: security.openshift.io
  scope: Cluster
  names: {kind: SecurityContextConstraints, plural: securitycontextconstraints}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata:
  name: assign-uid
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector:
      matchExpressions: [{key: first-uid, operator: Exists}]
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
    - name: asks-for-no-identity
      expression: >-
        !has(object.spec.securityContext.runAsUser) && !has(object.spec.securityContext.fsGroup)
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >-
          Object{spec: Object.spec{securityContext: Object.spec.securityContext{
            runAsUser: int(namespaceObject.metadata.labels['first-uid']),
            fsGroup: int(namespaceObject.metadata.labels['first-uid'])}}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: assign-uid
spec:
  policyName: assign-uid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: refuse-other-uids
spec:
  matchConstraints:
    namespaceSelector:
      matchExpressions: [{key: first-uid, operator: Exists}]
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  validations:
    - expression: >-
        [object.spec.securityContext.runAsUser, object.spec.securityContext.fsGroup]
        .all(id, string(id) == namespaceObject.metadata.labels['first-uid'])
        && object.spec.containers.all(c, !has(c.securityContext.runAsUser) && c.securityContext.readOnlyRootFilesystem)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: refuse-other-uids
spec:
  policyName: refuse-other-uids
  validationActions: [Deny]
