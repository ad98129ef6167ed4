"""A server that follows an outside one, from the copy to the cut-over.

It is replicated as any other, and elects its primary in the same way. But that primary is never opened: it
gets a feed from the source instead. The feed starts from what the member has committed, so after a failover
the new primary neither misses nor repeats a transaction.

A feed at first only receives. Its applier is started once the server that it has reached is checked, and
stops by itself before anything from a later connection.
"""
