"""The two kinds of logged statement that a replay must know about."""

import re

from operator_py.engines.quoting import identifier

_COMMENTS = re.compile(r"/\*M?![0-9]*|/\*.*?\*/|\*/|\A(\s*(--|#)[^\n]*\n)+", re.DOTALL)
_ABOUT_ACCOUNTS = re.compile(
    r"""\s*(GRANT | REVOKE | SET \s+ (PASSWORD | DEFAULT \s+ ROLE)
    | (CREATE (\s+ OR \s+ REPLACE)? | ALTER | DROP | RENAME) \s+ (USER | ROLE))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME = r"`(?:[^`]|``)+` | [\w$]+"
_ABOUT_AN_EVENT = re.compile(
    rf"""\s*(?P<verb>CREATE|ALTER) (\s+ OR \s+ REPLACE)? \s+ (DEFINER \s*=.*?\s)? \s* EVENT \s+
    (IF \s+ NOT \s+ EXISTS \s+)? ((?P<schema>{_NAME}) \s*\.\s*)? (?P<name>{_NAME})
    (?P<options>.*?) (\s (COMMENT|DO) \b | \Z)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def is_about_accounts(text: str) -> bool:
    return bool(_ABOUT_ACCOUNTS.match(_COMMENTS.sub(" ", text)))


def event_switch(schema: str, text: str) -> dict[str, bool]:
    """Whether the statement leaves a scheduled event enabled, by the event's quoted name, if it says so."""
    match = _ABOUT_AN_EVENT.match(_COMMENTS.sub(" ", text))
    if match is None:
        return {}
    name = ".".join(_quoted(part) for part in (match["schema"] or identifier(schema), match["name"]))
    said = re.search(r"\b(ENABLE|DISABLE)", match["options"].upper())
    if said is None and match["verb"].upper() == "ALTER":
        return {}
    return {name: said is None or said[1] == "ENABLE"}


def _quoted(name: str) -> str:
    return name if name.startswith("`") else identifier(name)
