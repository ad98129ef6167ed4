"""A migration in the simulated world, under the real `SourceWatch`.

`outside` is the source and the servers that are not, `feed` a member's replication from one of them, and the
other modules extend those of the same name.
"""
