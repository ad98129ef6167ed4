---
pods_termination_grace_seconds: 120
