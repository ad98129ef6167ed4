---
# Under a day, so that a run that hangs does not cost the next night's.
backup_schedule_deadline_seconds: 72000
