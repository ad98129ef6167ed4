"""Pieces of the sentences in status, events and errors."""

from collections.abc import Iterable


def listed(things: Iterable[object], *, most: int = 5) -> str:
    """Names the first few, and counts the rest."""
    names = list(map(str, things))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
