---
job_pod_resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 1Gi}
