"""Backups and Restores. Each is one run of one Job: it waits, gets its Job, follows it, and ends for good."""
