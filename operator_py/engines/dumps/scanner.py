"""Cuts a dump into statements and what lies between them, at the places where the client would.

Nothing here holds more than a block, so a statement or a comment comes in as many parts as it needs.
INSERTs that start alike and follow each other line by line come as one statement.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from operator_py.engines.dumps import rows
from operator_py.engines.dumps.source import DumpError

HEAD_BYTES = 256 * 1024
"""The first part of anything is all of it, or at least this long."""
BLOCK_BYTES = 1024 * 1024
_MARGIN = 4096  # read ahead, so that no delimiter, comment mark or start of an INSERT is seen by half
_BULK_BYTES = 512  # below this, a regular expression is as fast


class Kind(Enum):
    SPACE = auto()
    COMMENT = auto()
    NOISE = auto()
    """MariaDB's sandbox line, or the BOM of a file that was appended to another."""
    TOOL_MESSAGE = auto()
    DELIMITER = auto()
    STATEMENT = auto()


_START = re.compile(
    rb"""(?P<SPACE>\s+)
    | (?P<NOISE>\xef\xbb\xbf|/\*M?!999999\\-[ ]enable[ ]the[ ]sandbox[ ]mode[ ]\*/)
    | (?P<COMMENT>--|\#|/\*(?!M?!))
    | (?P<DELIMITER>(?i:delimiter)[ \t][^\n]*)
    | (?P<TOOL_MESSAGE>(?:(?:[\w/.-]{0,200}/)?(?:mysqldump|mariadb-dump)(?:\.exe)?|Warning|WARNING):[ ][^\n]*
        | In[ ]order[ ]to[ ]ensure[ ]a[ ]consistent[ ]backup[^\n]*)
    """,
    re.VERBOSE,
)
_DELIMITER = re.compile(rb"""\w+[ \t]+(?:(['"`])(\S{1,15}?)\1|([^\s\\]{1,15})(?!\S))""")
_OPENER = re.compile(rb"""['"`#]|--(?=\s|\Z)|/\*(?!M?!)""")
_CLOSERS = {b"#": b"\n", b"--": b"\n", b"/*": b"*/"}
_UNFINISHED = {b"'": "a string", b'"': "a string", b"`": "a quoted name", b"*/": "a comment"}
_ESCAPED = {quote: re.compile(rb"(?s)(?:[^%b\\]+|\\.){0,1000}" % quote) for quote in (b"'", b'"')}


@lru_cache(maxsize=16)
def _uneventful(delimiter: bytes, escapes: bool) -> re.Pattern[bytes]:
    """Plain text and whole strings. The repeats are bounded because `re` keeps a frame for each."""
    string = rb"Q[^Q\\]*+(?:\\.[^Q\\]*+){0,200}Q" if escapes else rb"Q[^Q]*+Q"
    choices = [string.replace(b"Q", quote) for quote in (b"'", b'"')] + [rb"`[^`]*+`"]
    if not delimiter.startswith(b"-"):
        choices.append(rb"-(?=[0-9])")
    plain = rb"""[^'"`#/\-\0%b]*+""" % re.escape(delimiter[:1])
    return re.compile(rb"(?s)%b(?:(?:%b)%b){0,200}" % (plain, b"|".join(choices), plain))


class Scanner:
    def __init__(self, chunks: Iterable[bytes], *, from_tool: bool = False, is_script: bool = False) -> None:
        """In a script, each statement comes by itself."""
        self.escapes = True
        """Whether a backslash escapes in strings. Like the client, the caller follows `sql_mode`."""
        self.newlines = 0
        self.mid_line = False
        self._from_tool = from_tool
        self._is_script = is_script
        self._chunks = iter(chunks)
        self._text = b""
        self._at = 0
        self._exhausted = False
        self._delimiter = b";"
        self._closer = b""
        self._joint = b""
        """In an INSERT as the tools spell it, what would lead from its end into another like it."""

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

    @property
    def delimiter(self) -> bytes:
        return self._delimiter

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
        insert = not self._is_script and rows.INSERT.match(self._text, self._at, self._at + _MARGIN // 2)
        self._joint = b";\n" + insert[0] if insert and self._delimiter == b";" else b""
        advance = self._advance_by_lines if self._from_tool and self._joint else self._advance
        skip = len(insert[0]) if insert and self._joint else 0
        while True:
            end, ended = advance(self._at + skip, self._limit())
            skip = 0
            yield self._take(end)
            if ended or not self._fill():
                break
        self._check_closed(line)

    def _check_closed(self, line: int) -> None:
        if what := _UNFINISHED.get(self._closer):
            if self._is_script:
                raise DumpError(
                    f"The script ends inside {what} that opens on or after line {line}; close it."
                )
            raise DumpError(
                f"The dump ends inside {what} that opens on or after line {line}, so it is cut short "
                "or lacks a closing mark; copy or dump it again."
            )

    def _advance_by_lines(self, at: int, limit: int) -> tuple[int, bool]:
        """The tools write a newline in a string as an escape, so a raw one is outside all strings."""
        while at < limit and (at := rows.likely_end(self._text, at, limit)) < limit:
            if not self._text.startswith(self._joint, at):
                return at, True
            at += len(self._joint)
        return at, False

    def _advance(self, at: int, limit: int) -> tuple[int, bool]:
        """To the delimiter, or else to about the limit."""
        text, uneventful = self._text, _uneventful(self._delimiter, self.escapes)
        bulk_from = at if self._delimiter == b";" else limit
        reach = 8 * _BULK_BYTES  # it grows, so that a short statement does not pay for the text behind it
        while at < limit:
            if self._closer:
                at = self._close(at, limit)
                continue
            if (at := _end(uneventful, text, at, min(limit, at + _BULK_BYTES))) == limit:
                break
            is_joint = bool(self._joint) and text.startswith(self._joint, at)
            if not is_joint and text.startswith(self._delimiter, at):
                return at, True
            before = at
            if at >= bulk_from:
                at, bulk_from = self._skip_rows(at, min(limit, at + reach))
                reach = min(8 * reach, HEAD_BYTES)
            if at == before:
                at = at + len(self._joint) if is_joint else self._open(at)
        return at, False

    def _skip_rows(self, at: int, limit: int) -> tuple[int, int]:
        """How far it got, and from where another try is worth while."""
        text, joint = self._text, self._joint
        end = rows.likely_end(text, at, limit)
        is_run = bool(joint) and end < limit and text.startswith(joint, end)
        if is_run:
            end = max(end, text.rfind(joint, end, limit))
        if end - at < _BULK_BYTES:
            return at, end
        values = text[at:end].rstrip(b"\\/-")  # these may be the first half of an escape or a comment mark
        quote = rows.open_quote(values.replace(joint, b",") if is_run else values, escapes=self.escapes)
        if quote is None:
            return at, end
        self._closer = quote
        return at + len(values), end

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
