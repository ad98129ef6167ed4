"""Recognises logged statements on accounts, which the replay onto a dump leaves out."""

import re

_COMMENTS = re.compile(r"/\*M?![0-9]*|/\*.*?\*/|\*/|\A(\s*(--|#)[^\n]*\n)+", re.DOTALL)
_ABOUT_ACCOUNTS = re.compile(
    r"""\s*(GRANT | REVOKE | SET \s+ (PASSWORD | DEFAULT \s+ ROLE)
    | (CREATE (\s+ OR \s+ REPLACE)? | ALTER | DROP | RENAME) \s+ (USER | ROLE))\b""",
    re.IGNORECASE | re.VERBOSE,
)


def is_about_accounts(text: str) -> bool:
    return bool(_ABOUT_ACCOUNTS.match(_COMMENTS.sub(" ", text)))
