"""Kubernetes quantities as numbers, so that `1Gi` and `1024Mi` compare equal."""

import math
import re
from fractions import Fraction

MIB = 2**20
GIB = 2**30

QUANTITY_PATTERN = r"^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$"

_BINARY = {f"{letter}i": Fraction(1024) ** n for n, letter in enumerate("KMGTPE", start=1)}
_DECIMAL = {letter.strip(): Fraction(1000) ** n for n, letter in enumerate("num kMGTPE", start=-3)}


def to_bytes(quantity: int | str) -> int:
    """Rounds up, as Kubernetes does."""
    return math.ceil(to_number(quantity))


def to_number(quantity: int | str) -> Fraction:
    match = re.fullmatch(QUANTITY_PATTERN, str(quantity))
    if match is None:
        raise ValueError(f"{quantity!r} is not a size such as 10Gi")
    number, suffix = match[1], match[2] or ""
    factor = _BINARY.get(suffix) or _DECIMAL.get(suffix) or Fraction(10) ** int(suffix[1:])
    return Fraction(number) * factor


def format_bytes(size: int) -> str:
    """Exact, in the largest binary unit that leaves a whole number."""
    units = [unit for unit, factor in _BINARY.items() if size and size % factor == 0]
    return f"{size // _BINARY[units[-1]]}{units[-1]}" if units else str(size)


def round_bytes(size: int) -> str:
    """For people: 512, 1.5Ki, 20.3Gi."""
    units = [unit for unit, factor in _BINARY.items() if size >= factor]
    return f"{float(size / _BINARY[units[-1]]):.1f}{units[-1]}" if units else str(size)
