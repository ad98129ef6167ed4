"""Ways through the rows of an INSERT that take no step in Python for each row or string."""

import re

_NAME = rb"`[^`'\\]++`"
INSERT = re.compile(
    rb"(?:INSERT|REPLACE) +(?:IGNORE +)?INTO %b (?:\(%b(?:, %b)*\) )?VALUES" % (_NAME, _NAME, _NAME)
)
"""The start of one as the tools spell it, if nothing in it could open, close or escape a string."""

_LINE_END = re.compile(rb";\r?\n")
_UNREMARKABLE = bytes(set(range(256)) - set(b"'\"`#*-;\0"))


def likely_end(text: bytes, at: int, limit: int) -> int:
    """The first semicolon that ends a line, or else the limit."""
    if (semicolon := text.find(b";", at, limit)) < 0:
        return limit
    if (newline := text.find(b"\n", semicolon, limit + 2)) < 0:
        return limit
    found = _LINE_END.search(text, max(semicolon, newline - 2), limit + 2)
    return min(found.start(), limit) if found else limit


def open_quote(values: bytes, *, escapes: bool) -> bytes | None:
    """The quote that is open after text that holds only values, or None if it may hold anything else.

    All but the bytes that matter are dropped, and only minus signs may then be left between the strings.
    """
    if escapes and b"\\" in values and b"\\'" in values:
        values = values.replace(b"\\\\", b"#").replace(b"\\'", b"#")
    runs = values.translate(None, _UNREMARKABLE).replace(b"''", b"").split(b"'")
    outside = b"".join(runs[::2])
    if outside.strip(b"-") or (b"--" in outside and b"--" in values):
        return None
    return b"" if len(runs) % 2 else b"'"
