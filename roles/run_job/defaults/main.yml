---
run_job_deadline_seconds: {Backup: 72000, Restore: 259200}
