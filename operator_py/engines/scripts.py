"""A user's script, cut into statements where the command-line client would cut it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from operator_py.engines.dumps.scanner import HEAD_BYTES, Kind, Scanner
from operator_py.engines.dumps.settings import assignments
from operator_py.engines.dumps.source import DumpError, decoded
from operator_py.engines.dumps.tokens import Tokens
from operator_py.engines.dumps.transactions import Transactions

_GO = re.compile(rb"\\[gG](?=\s)")
"""The client's own way to end a statement."""
_CLIENT_LINES = re.compile(
    rb"""(?: \s* (?: \\[^\sgG] | -- | \#
    | (?: use | charset | source | system | status | rehash | prompt | warnings | nowarning
    | tee | notee | pager | nopager ) \b ) [^\n]* \n )* \s*""",
    re.IGNORECASE | re.VERBOSE,
)
"""Comments, and the client's own commands, which need no delimiter."""
_BARE_USE = re.compile(rb"(use[ \t]+(?:`[^`\n]+`|[^\s`]+))[ \t]*\n\s*", re.IGNORECASE)


class Statement(NamedTuple):
    line: int
    text: bytes


def statements(script: bytes, has_escapes: Callable[[], bool]) -> Iterator[Statement]:
    """`has_escapes` is asked before each statement, as the one before may have changed `sql_mode`."""
    text = b"".join(decoded([script], allows_cr=True))
    scanner = Scanner([text.replace(b"\r\n" if b"\n" in text else b"\r", b"\n")], is_script=True)
    for kind, parts in scanner:
        line, scanner.escapes = scanner.newlines + 1, has_escapes()
        whole = b"".join(parts)
        if kind is Kind.STATEMENT:
            scanner.take_delimiter()
            while use := _BARE_USE.match(whole):  # the client takes it without a delimiter
                yield Statement(line, use[1])
                line, whole = line + use[0].count(b"\n"), whole[use.end() :]
            if whole.strip():
                yield Statement(line, whole)


def check(script: bytes) -> None:
    """Raises DumpError for what is wrong under any `sql_mode`, so that no half of it is run."""
    try:
        found = list(statements(script, lambda: True))
    except DumpError as error:
        try:
            found = list(statements(script, lambda: False))
        except DumpError:
            raise error from None
    if not found:
        raise DumpError("The script holds no statement; add one.")


def check_committed(read: Callable[[], Iterable[bytes]]) -> None:
    """Raises DumpError if the script ends inside a string or comment, or after writes that it never commits.

    The client would roll those back, and report success. `read` gives the script from its start.
    """
    try:
        line = _first_uncommitted_write(read(), escapes=True)
    except DumpError as error:
        try:
            line = _first_uncommitted_write(read(), escapes=False)
        except DumpError:
            raise error from None
    if line:
        raise DumpError(
            f"The script never commits the write on line {line}, so nothing was run. "
            "It may be cut short; if it is whole, end it with COMMIT or ROLLBACK."
        )


def _first_uncommitted_write(script: Iterable[bytes], *, escapes: bool) -> int | None:
    scanner, transactions = Scanner(script, is_script=True), Transactions()
    scanner.escapes = escapes
    for kind, parts in scanner:
        line, head = scanner.newlines + 1, next(parts)[:HEAD_BYTES]
        deque(parts, maxlen=0)
        if kind is Kind.STATEMENT:
            scanner.take_delimiter()
            for whole in _GO.split(head):
                text = _CLIENT_LINES.sub(b"", whole, count=1)
                line += whole.count(b"\n") - text.count(b"\n")
                if (tokens := Tokens(text, escapes=escapes)).skip("SET") and tokens.next.word != "STATEMENT":
                    transactions.assign(list(assignments(tokens)))
                else:
                    transactions.follow(Tokens(text, escapes=escapes), line)
                line += text.count(b"\n")
    return transactions.written_at
