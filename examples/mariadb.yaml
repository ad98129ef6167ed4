# The settings that most servers change. docs/api.md lists them all.
apiVersion: db.example.com/v1
kind: MariaDB
metadata:
  name: shop
spec:
  replicas: 3
  version: "11.8"
  storage:
    size: 10Gi
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  myCnf: |
    max_connections = 300
  backup: true
  backupPolicy:
    schedule: "0 2 * * *"
    timeZone: Etc/UTC
