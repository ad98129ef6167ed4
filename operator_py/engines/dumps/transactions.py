"""Follows a dump's transactions and table locks, to tell whether it ends inside one.

The server rolls an open transaction back when the client leaves, and the client reports success. This
follows the file as it was written, with the statements that are left out: a cut among those is still a cut.

It is stricter than the server in one way. DDL commits what START TRANSACTION began, but the file must still
have its COMMIT: phpMyAdmin puts that pair around a whole dump, so a missing COMMIT shows a cut.
"""

from collections.abc import Sequence

from operator_py.engines.dumps.settings import Assignment
from operator_py.engines.dumps.source import DumpError
from operator_py.engines.dumps.tokens import Tokens

_OPAQUE = ("CALL", "EXECUTE", "BEGIN", "DECLARE", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR")
"""What these run is not known, so they count as writes."""
_WRITES = ("INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", *_OPAQUE)
_COMMITS = (
    *("ALTER", "RENAME", "TRUNCATE", "OPTIMIZE", "REPAIR", "CHECK", "FLUSH", "GRANT", "REVOKE"),
    *("INSTALL", "UNINSTALL", "START", "STOP", "CHANGE", "RESET"),
)
_SWITCHES = {"1": True, "ON": True, "TRUE": True, "0": False, "OFF": False, "FALSE": False}


class Transactions:
    def __init__(self) -> None:
        self.written_at: int | None = None
        """The line of the first write that the server has not committed."""
        self.has_rollback = False
        self.is_released = False
        """Whether the file has ended its own session, with COMMIT RELEASE or the like."""
        self._begun_at: int | None = None
        self._locked_at: int | None = None
        self._xa_begun_at: dict[str, int] = {}
        self._is_explicit = False
        self._switches = {"AUTOCOMMIT": True}
        """The variables that are known to be on or off, by their names in `Assignment`."""
        self._completion = ""

    def check_ended(self) -> None:
        if self._xa_begun_at:
            line = min(self._xa_begun_at.values())
            raise _cut_short(f"the XA transaction that begins on line {line}", "XA COMMIT")
        if begun := self._begun_at or self.written_at:
            raise _cut_short(f"the transaction that begins on line {begun}", "COMMIT")
        if self._locked_at:
            raise _cut_short(f"the LOCK TABLES of line {self._locked_at}", "UNLOCK TABLES")

    def write(self, line: int) -> None:
        if self.written_at is None and (self._is_explicit or not self._switches.get("AUTOCOMMIT")):
            self.written_at = line

    def commit(self) -> None:
        """Follows a commit that the file does not spell out, such as the one before DDL."""
        self.written_at, self._is_explicit = None, False

    def assign(self, found: Sequence[Assignment]) -> None:
        """Follows a SET. The server reads all of its values before it assigns any."""
        for assignment, is_on in [(each, self._switch(each)) for each in found if not each.is_global]:
            if assignment.name == "COMPLETION_TYPE":
                self._completion = "".join(token.value.upper() for token in assignment.value)
            elif assignment.name == "AUTOCOMMIT" and is_on and not self._switches.get("AUTOCOMMIT"):
                self.commit()
                self._begun_at = None
            if is_on is None:
                self._switches.pop(assignment.name, None)
            else:
                self._switches[assignment.name] = is_on

    def follow(self, tokens: Tokens, line: int) -> None:
        """Follows any statement but a SET of variables."""
        verb = tokens.take().word
        if verb == "SET" and tokens.skip("STATEMENT") and tokens.seek("FOR"):
            verb = tokens.take().word
        second = tokens.next.word
        if (verb, second) in (("BEGIN", ""), ("BEGIN", "WORK"), ("START", "TRANSACTION")):
            self._begin()
            self._begun_at = line
        elif verb in ("COMMIT", "ROLLBACK"):
            self._end(verb, [token.word for token in tokens], line)
        elif verb == "XA":
            self._follow_xa(tokens.take().word, tokens.take().value, line)
        elif verb == "LOCK" and second in ("TABLE", "TABLES"):
            self.commit()
            self._locked_at = line
        elif verb == "UNLOCK" and second in ("TABLE", "TABLES") and self._locked_at:
            self.commit()
            self._locked_at = None
        elif _commits(verb, tokens):
            self.commit()
        elif verb in _WRITES or (verb == "WITH" and tokens.seek("UPDATE", "DELETE")):
            self.write(line)

    def _begin(self) -> None:
        self.written_at, self._is_explicit, self._locked_at = None, True, None

    def _end(self, verb: str, words: Sequence[str], line: int) -> None:
        self.has_rollback |= verb == "ROLLBACK"
        if "TO" in words:  # a savepoint
            return
        self.commit()
        clauses = " ".join(words)
        self._begun_at = line if "AND CHAIN" in clauses else None
        if self._begun_at or (self._completion in ("1", "CHAIN") and "NO CHAIN" not in clauses):
            self._begin()
        is_release = "RELEASE" in words or self._completion in ("2", "RELEASE")
        self.is_released = is_release and "NO RELEASE" not in clauses

    def _follow_xa(self, step: str, xid: str, line: int) -> None:
        if step in ("START", "BEGIN"):
            self._xa_begun_at[xid] = line
            self._is_explicit = True
        elif step in ("COMMIT", "ROLLBACK"):
            self._xa_begun_at.pop(xid, None)
            self.commit()

    def _switch(self, assignment: Assignment) -> bool | None:
        """Whether the value is on or off, or None if that is not known."""
        words = [token.value.upper() for token in assignment.value if token.word not in ("(", ")")]
        match words[1:] if words[:1] in (["IFNULL"], ["COALESCE"]) else words:
            case ["DEFAULT"] | ["@@", "GLOBAL", ".", "AUTOCOMMIT"]:
                return True
            case ["@@", "AUTOCOMMIT"] | ["@@", _, ".", "AUTOCOMMIT"]:
                return self._switches.get("AUTOCOMMIT")
            case ["@", name] | ["@", name, ",", _]:
                return self._switches.get(f"@{name}")
            case [word]:
                return _SWITCHES.get(word)
        return None


def _commits(verb: str, tokens: Tokens) -> bool:
    """Whether the statement causes an implicit commit."""
    tokens.skip("OR", "REPLACE", "NO_WRITE_TO_BINLOG", "LOCAL")
    if verb in ("CREATE", "DROP"):
        return tokens.next.word not in ("TEMPORARY", "PREPARE")
    if verb == "ANALYZE":  # MariaDB's also runs a query
        return tokens.next.word in ("TABLE", "TABLES")
    return verb in _COMMITS or (verb, tokens.next.word) in (("SET", "PASSWORD"), ("LOAD", "INDEX"))


def _cut_short(inside: str, closer: str) -> DumpError:
    return DumpError(
        f"The dump ends inside {inside}, so it is cut short or lacks its {closer}; "
        f"copy or dump it again, or if it is whole, end it with {closer}."
    )
