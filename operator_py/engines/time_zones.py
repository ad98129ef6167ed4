"""Fills the tables that give a server its named time zones.

A new member fills them from its own image. This is for data that came without them, and for throwaway
servers.
"""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple
from zoneinfo import ZoneInfo

from operator_py.engines.quoting import literal
from operator_py.engines.session import Session

_FIRST, _LAST = -(2**31), 2**31 - 1
"""The seconds that every series can hold, from 1901 to 2038."""
_MONTH = 30 * 86400
_ROWS_IN_A_STATEMENT = 5000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_HEADER = struct.Struct(">20x6i")


class _LocalTime(NamedTuple):
    offset: int
    is_dst: bool
    abbreviation: str


def are_loaded(session: Session) -> bool:
    return bool(session.rows("SELECT 1 FROM mysql.time_zone_name LIMIT 1"))


def load(session: Session) -> None:
    """Replaces the tables' rows. The names go last, in one statement, so a broken load leaves none."""
    rows = _rows()
    session.run(*(f"TRUNCATE mysql.{table}" for table in reversed(rows)))
    for table, values in rows.items():
        for start in range(0, len(values), _ROWS_IN_A_STATEMENT):
            batch = ",".join(values[start : start + _ROWS_IN_A_STATEMENT])
            session.run(f"INSERT INTO mysql.{table} VALUES {batch}")
    # On each replica too. Otherwise mariadb-backup would copy these Aria tables half written from there.
    session.run(f"FLUSH TABLES {', '.join(f'mysql.{table}' for table in rows)}")


def _rows() -> dict[str, list[str]]:
    """By table, in SQL. Names with the same rules share one zone."""
    package, numbers = files("tzdata"), dict[bytes, int]()
    names, types, transitions = [], [], []
    for name in package.joinpath("zones").read_text().split():
        tzif = package.joinpath("zoneinfo", *name.split("/")).read_bytes()
        if tzif not in numbers:
            zone = numbers[tzif] = len(numbers) + 1
            changes = dict(_changes(tzif))
            kinds = {local: number for number, local in enumerate(dict.fromkeys(changes.values()))}
            types += [
                f"({zone},{number},{local.offset},{local.is_dst:d},{literal(local.abbreviation)})"
                for local, number in kinds.items()
            ]
            transitions += [f"({zone},{at},{kinds[local]})" for at, local in changes.items() if at > _FIRST]
        names.append(f"({literal(name)},{numbers[tzif]})")
    return {
        "time_zone": [f"({zone},'N')" for zone in numbers.values()],
        "time_zone_transition_type": types,
        "time_zone_transition": transitions,
        "time_zone_name": names,
    }


def _changes(tzif: bytes) -> Iterator[tuple[int, _LocalTime]]:
    """The seconds at which a zone's local time changes. The file lists some, and has a rule for the rest."""
    zone = ZoneInfo.from_file(BytesIO(tzif))

    def local(second: int) -> _LocalTime:
        moment = (_EPOCH + timedelta(seconds=second)).astimezone(zone)
        offset = moment.utcoffset() or timedelta()
        return _LocalTime(int(offset.total_seconds()), bool(moment.dst()), moment.tzname() or "")

    listed = [_FIRST, *(second for second in _listed_seconds(tzif) if _FIRST < second <= _LAST)]
    yield from ((second, local(second)) for second in listed)
    if b"," not in tzif.rsplit(b"\n", 2)[1]:  # the rule has no daylight saving
        return
    for before, after in pairwise([*range(listed[-1], _LAST, _MONTH), _LAST]):
        if (earlier := local(before)) != local(after):
            while after - before > 1:
                middle = (before + after) // 2
                before, after = (middle, after) if local(middle) == earlier else (before, middle)
            yield after, local(after)


def _listed_seconds(tzif: bytes) -> tuple[int, ...]:
    """The transition times in the 64-bit block, which follows the 32-bit one (RFC 9636)."""
    universal, standard, leaps, times, types, characters = _HEADER.unpack_from(tzif)
    start = _HEADER.size + 5 * times + 6 * types + characters + 8 * leaps + standard + universal
    times = _HEADER.unpack_from(tzif, start)[3]
    return struct.unpack_from(f">{times}q", tzif, start + _HEADER.size)
