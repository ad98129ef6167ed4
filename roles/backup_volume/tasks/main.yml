---
- name: Backups have a volume, which outlives the server
  kubernetes.core.k8s:
    template: volume.yaml.j2
