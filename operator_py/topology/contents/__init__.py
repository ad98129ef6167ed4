"""Looks after what the members hold, where replication alone would leave it wrong and report nothing.

A thread beside the loop (`worker`) lists each member's tables and compares them with the primary's
(`compare`). On the primary it converts tables to InnoDB (`conversion`), and restores the states of scheduled
events, the time zones and root's privileges (`maintenance`). The loop records what differs (`drift`,
`decide`), so that such a replica is not elected, and is not replaced while it may have the only copy of
something.
"""
