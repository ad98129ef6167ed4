"""The words of a statement, with versioned comments read as the code that they hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = rb"""(?sx)
    (?P<skip> \s+ | /\*M?![0-9]* | \*/ | /\*.*?(?:\*/|\Z) | (?:\#|--(?=\s|\Z))[^\n]* )
    | [\w$\x80-\xff]+ | `[^`]*(?:``[^`]*)*`? | %b | %b | @@ | .
"""
_PATTERNS = {
    escapes: re.compile(_TOKEN % (string.replace(b"Q", b"'"), string.replace(b"Q", b'"')))
    for escapes, string in ((True, rb"Q[^Q\\]*(?:(?:\\.|QQ)[^Q\\]*)*Q?"), (False, rb"Q[^Q]*(?:QQ[^Q]*)*Q?"))
}
_NAME = re.compile(rb"""[\w$\x80-\xff`"]""")


class Token(NamedTuple):
    text: bytes = b""
    start: int = 0

    @property
    def word(self) -> str:
        """For comparison with keywords and punctuation, which a quoted name never equals."""
        return self.text.upper().decode("latin-1")

    @property
    def is_name(self) -> bool:
        return bool(_NAME.match(self.text))

    @property
    def value(self) -> str:
        text, quote = self.text, self.text[:1]
        if quote in (b"`", b'"', b"'"):
            text = text[1:-1].replace(quote * 2, quote)
        try:
            return text.decode()
        except UnicodeDecodeError:  # a dump made with --default-character-set=latin1
            return text.decode("cp1252", "replace")


class Tokens:
    """Reads only as far as asked, since most of a statement is rows. Empty tokens follow the last."""

    def __init__(self, text: bytes, *, escapes: bool) -> None:
        found = _PATTERNS[escapes].finditer(text)
        self._rest = (Token(match[0], match.start()) for match in found if not match.lastgroup)
        self.next = next(self._rest, Token())

    def __iter__(self) -> Iterator[Token]:
        while self.next.text:
            yield self.take()

    def take(self) -> Token:
        taken, self.next = self.next, next(self._rest, Token())
        return taken

    def skip(self, *words: str) -> bool:
        """Passes any run of these words, and says whether there was one."""
        skipped = False
        while self.next.word in words:
            self.take()
            skipped = True
        return skipped

    def seek(self, *words: str) -> bool:
        """Passes the first of these words."""
        return any(token.word in words for token in self)
