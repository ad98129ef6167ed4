"""What runs in the pods that back up, restore and archive. docs/backup-format.md describes what they store."""
