"""A set of transactions, comparable in the same way for both engines.

MySQL reports ranges of sequence numbers per source. MariaDB reports only the last number per domain and
server, which under strict GTIDs stands for all before it, so it is held here as the range from 1.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

_MARIADB_GTID = re.compile(r"([0-9]+-[0-9]+)-([0-9]+)")
_MYSQL_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MYSQL_RANGE = re.compile(r"([0-9]+)(?:-([0-9]+))?(?:#[0-9]+)?")  # gtid_owned adds "#thread"
_MYSQL_TAG = re.compile(r"[a-z_][a-z0-9_]*")

Span = tuple[str, int, int]
"""An origin, and the first and last number of a run of its transactions."""


@dataclass(frozen=True)
class History:
    spans: tuple[Span, ...] = ()
    """Sorted, and merged where they touch."""

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "History":
        merged: list[Span] = []
        for origin, first, last in sorted(spans):
            if merged and merged[-1][0] == origin and first <= merged[-1][2] + 1:
                merged[-1] = (origin, merged[-1][1], max(last, merged[-1][2]))
            elif first <= last:
                merged.append((origin, first, last))
        return cls(tuple(merged))

    @classmethod
    def parse(cls, *texts: str) -> "History":
        """The union of GTID sets in either engine's notation."""
        parts = (part.strip().lower() for text in texts for part in text.split(","))
        return cls.of(span for part in parts if part for span in _spans(part))

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __or__(self, other: "History") -> "History":
        return History.of(self.spans + other.spans)

    def __sub__(self, other: "History") -> "History":
        spans = list(self.spans)
        for origin, first, last in other.spans:
            pieces = (
                piece
                for o, a, b in spans
                for piece in (
                    [(o, a, min(b, first - 1)), (o, max(a, last + 1), b)] if o == origin else [(o, a, b)]
                )
            )
            spans = [(o, a, b) for o, a, b in pieces if a <= b]
        return History.of(spans)

    def contains(self, other: "History") -> bool:
        return not other - self

    def reaches(self, other: "History") -> bool:
        """Like `contains`, where this may be only a `position`. It cannot tell two forks apart."""
        return self._by_domain().contains(other._by_domain())

    def position(self) -> "History":
        """MariaDB's: the last GTID of each domain, whichever server wrote it. MySQL's: all of it."""
        last = {_domain(origin): origin for origin, _, _ in sorted(self.spans, key=lambda span: span[2])}
        return History(tuple(span for span in self.spans if span[0] in last.values()))

    def _by_domain(self) -> "History":
        return History.of((_domain(origin), first, last) for origin, first, last in self.spans)

    def __str__(self) -> str:
        """In the engine's notation. MariaDB's has no ranges, so it shows the last GTID of each origin."""
        return ",".join(_format(origin, list(spans)) for origin, spans in groupby(self.spans, lambda s: s[0]))


def _domain(origin: str) -> str:
    return origin if _MYSQL_UUID.match(origin) else origin.partition("-")[0]


def _spans(part: str) -> Iterator[Span]:
    if gtid := _MARIADB_GTID.fullmatch(part):
        yield gtid[1], 1, int(gtid[2])
        return
    uuid, *items = part.split(":")
    if not (_MYSQL_UUID.fullmatch(uuid) and items and _MYSQL_RANGE.fullmatch(items[-1])):
        raise ValueError(f"{part!r} is not a GTID set")
    origin = uuid
    for item in items:
        if numbers := _MYSQL_RANGE.fullmatch(item):
            first, last = int(numbers[1]), int(numbers[2] or numbers[1])
            if not 0 < first <= last:
                raise ValueError(f"{part!r} is not a GTID set")
            yield origin, first, last
        elif _MYSQL_TAG.fullmatch(item):
            origin = f"{uuid}:{item}"
        else:
            raise ValueError(f"{part!r} is not a GTID set")


def _format(origin: str, spans: list[Span]) -> str:
    if not _MYSQL_UUID.match(origin):
        return f"{origin}-{spans[-1][2]}"
    return ":".join([origin, *(f"{a}-{b}" if a < b else str(a) for _, a, b in spans)])
