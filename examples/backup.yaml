apiVersion: db.example.com/v1
kind: Backup
metadata:
  name: before-the-release
spec:
  serverRef:
    name: mysql-instance
  verify: true
