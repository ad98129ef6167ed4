"""Cuts a dump into statements and what lies between them, at the places where the client would.

Nothing here holds more than a block, so a statement or a comment comes in as many parts as it needs.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from operator_py.engines.dumps.source import DumpError

HEAD_BYTES = 256 * 1024
"""The first part of anything is all of it, or at least this long."""
BLOCK_BYTES = 1024 * 1024
_MARGIN = 32  # more than any delimiter or comment mark, so that none is seen by half
_BULK_BYTES = 512  # below this, a regular expression is as fast


class Kind(Enum):
    SPACE = auto()
    COMMENT = auto()
    SANDBOX = auto()
    TOOL_MESSAGE = auto()
    DELIMITER = auto()
    STATEMENT = auto()


_START = re.compile(
    rb"""(?P<SPACE>\s+)
    | (?P<SANDBOX>/\*M?!999999\\-[ ]enable[ ]the[ ]sandbox[ ]mode[ ]\*/)
    | (?P<COMMENT>--|\#|/\*(?!M?!))
    | (?P<DELIMITER>(?i:delimiter)[ \t][^\n]*)
    | (?P<TOOL_MESSAGE>(?:(?:[\w/.-]{0,200}/)?(?:mysqldump|mariadb-dump)(?:\.exe)?|Warning|WARNING):[ ][^\n]*)
    """,
    re.VERBOSE,
)
_DELIMITER = re.compile(rb"""\w+[ \t]+(?:(['"`])(\S{1,15}?)\1|([^\s\\]{1,15})(?!\S))""")
_OPENER = re.compile(rb"""['"`#]|--(?=\s|\Z)|/\*(?!M?!)""")
_CLOSERS = {b"#": b"\n", b"--": b"\n", b"/*": b"*/"}
_UNFINISHED = {b"'": "a string", b'"': "a string", b"`": "a quoted name", b"*/": "a comment"}
_ESCAPED = {quote: re.compile(rb"(?s)(?:[^%b\\]+|\\.){0,1000}" % quote) for quote in (b"'", b'"')}
_UNREMARKABLE = bytes(set(range(256)) - set(b"'\"`#*-;\0"))


@lru_cache(maxsize=16)
def _uneventful(delimiter: bytes, escapes: bool) -> re.Pattern[bytes]:
    """Plain text and whole strings. The repeats are bounded because `re` keeps a frame for each."""
    string = rb"Q[^Q\\]*+(?:\\.[^Q\\]*+){0,200}Q" if escapes else rb"Q[^Q]*+Q"
    choices = [string.replace(b"Q", quote) for quote in (b"'", b'"')] + [rb"`[^`]*+`"]
    plain = rb"""[^'"`#/\-\0%b]*+""" % re.escape(delimiter[:1])
    return re.compile(rb"(?s)%b(?:(?:%b)%b){0,200}" % (plain, b"|".join(choices), plain))


def _after_rows(text: bytes, *, escapes: bool) -> bytes | None:
    """The quote that is open after text that holds only values, or None if it may hold anything else.

    A few passes in C drop all but the bytes that matter, and what lies between their quotes is then checked.
    """
    if escapes and b"\\" in text:
        text = text.replace(b"\\\\", b"_").replace(b"\\'", b"_")
    runs = text.translate(None, _UNREMARKABLE).replace(b"''", b"").split(b"'")
    outside = b"".join(runs[::2])
    if outside.strip(b"-") or (b"--" in outside and b"--" in text):
        return None
    return b"" if len(runs) % 2 else b"'"


class Scanner:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.escapes = True
        """Whether a backslash escapes in strings. Like the client, the caller follows `sql_mode`."""
        self.newlines = 0
        self.mid_line = False
        self._chunks = iter(chunks)
        self._text = b""
        self._at = 0
        self._exhausted = False
        self._delimiter = b";"
        self._closer = b""

    def __iter__(self) -> Iterator[tuple[Kind, Iterator[bytes]]]:
        """The parts of each item must be read to their end before the next item."""
        while self._fill():
            found = _START.match(self._text, self._at, self._at + HEAD_BYTES)
            kind = Kind[found.lastgroup] if found and found.lastgroup else Kind.STATEMENT
            if not found:
                yield kind, self._statement()
            elif kind is Kind.COMMENT:
                yield kind, self._comment(found[0])
            else:
                if kind is Kind.DELIMITER:
                    self._set_delimiter(found[0])
                yield kind, iter([self._take(found.end())])

    def take_delimiter(self) -> bytes:
        """After a statement. The last one of a file may have none."""
        return self._take(min(self._at + len(self._delimiter), len(self._text)))

    def _fill(self) -> bool:
        size = len(self._text) - self._at
        if size < HEAD_BYTES + 2 * _MARGIN and not self._exhausted:
            parts = [self._text[self._at :]]
            while size < HEAD_BYTES + 2 * _MARGIN + BLOCK_BYTES:
                if (chunk := next(self._chunks, None)) is None:
                    self._exhausted = True
                    break
                parts.append(chunk)
                size += len(chunk)
            self._text, self._at = b"".join(parts), 0
        return size > 0

    def _limit(self) -> int:
        end = len(self._text) if self._exhausted else len(self._text) - _MARGIN
        return min(end, self._at + HEAD_BYTES + _MARGIN)

    def _take(self, end: int) -> bytes:
        part, self._at = self._text[self._at : end], end
        if b"\n" in part:
            self.newlines += part.count(b"\n")
        if part:
            self.mid_line = not part.endswith(b"\n")
        return part

    def _set_delimiter(self, line: bytes) -> None:
        if not (found := _DELIMITER.match(line)):
            raise DumpError(
                f"The DELIMITER on line {self.newlines + 1} is not valid; "
                "give it 1 to 15 characters and no backslash."
            )
        self._delimiter = found[2] or found[3]

    def _comment(self, opener: bytes) -> Iterator[bytes]:
        line = self.newlines + 1
        self._closer = _CLOSERS[opener]
        skip = len(opener)
        while self._closer and self._fill():
            yield self._take(self._close(self._at + skip, self._limit()))
            skip = 0
        self._check_closed(line)

    def _statement(self) -> Iterator[bytes]:
        line = self.newlines + 1
        while True:
            end, ended = self._advance(self._at, self._limit())
            yield self._take(end)
            if ended or not self._fill():
                break
        self._check_closed(line)

    def _check_closed(self, line: int) -> None:
        if what := _UNFINISHED.get(self._closer):
            raise DumpError(
                f"The dump ends inside {what} in the text that starts on line {line}, so it is cut short; "
                "copy or dump it again."
            )

    def _advance(self, at: int, limit: int) -> tuple[int, bool]:
        """To the delimiter, or else to about the limit."""
        text, uneventful = self._text, _uneventful(self._delimiter, self.escapes)
        bulk_from = at if self._delimiter == b";" else limit
        while at < limit:
            if self._closer:
                at = self._close(at, limit)
                continue
            if (at := _end(uneventful, text, at, min(limit, at + _BULK_BYTES))) == limit:
                break
            if text.startswith(self._delimiter, at):
                return at, True
            if at >= bulk_from:
                before = at
                at, bulk_from = self._skip_rows(at, limit)
                if at > before:
                    continue
            at = self._open(at)
        return at, False

    def _skip_rows(self, at: int, limit: int) -> tuple[int, int]:
        """How far it got, and from where another try is worth while."""
        text = self._text
        end = text.find(b";", at, limit)
        if end >= 0 and not text.startswith(b";\n", end):
            end = text.find(b";\n", end, limit)
        end = limit if end < 0 else end
        # The last byte must not be the first half of an escape or a comment mark.
        if end - at < _BULK_BYTES or text[end - 1] in b"\\/-":
            return at, end
        if (closer := _after_rows(text[at:end], escapes=self.escapes)) is None:
            return at, end
        self._closer = closer
        return end, end

    def _open(self, at: int) -> int:
        if found := _OPENER.match(self._text, at):
            self._closer = _CLOSERS.get(found[0], found[0])
            return found.end()
        if self._text[at] == 0:
            line = self.newlines + self._text.count(b"\n", self._at, at) + 1
            raise DumpError(
                f"Line {line} has a NUL byte outside any string, so the file is not SQL text; "
                "use a plain dump as mysqldump writes it."
            )
        return at + 1

    def _close(self, at: int, limit: int) -> int:
        """Past the end of the open string or comment, or else towards the limit."""
        text, closer = self._text, self._closer
        if self.escapes and closer in _ESCAPED:
            at = _end(_ESCAPED[closer], text, at, limit)
            if text.startswith(b"\\", at):
                return min(at + 2, len(text))
            end = at if text.startswith(closer, at) else -1
        else:
            end = text.find(closer, at, limit + len(closer) - 1)
            at = max(at, limit)
        if end < 0:
            return at
        self._closer = b""
        return end + len(closer)


def _end(pattern: re.Pattern[bytes], text: bytes, at: int, limit: int) -> int:
    found = pattern.match(text, at, limit)
    return found.end() if found else at
