"""Sessions for work beside the loop, kept from one round of it to the next. For one thread."""

from collections.abc import Collection

from operator_py.engines import member
from operator_py.engines.access import Access
from operator_py.engines.session import Session, SqlError

Address = tuple[str, str]
"""A member's name, and its pod's address."""


def log_in(address: Address, access: Access) -> Session:
    session = access.log_in(*address)
    if (answerer := member.name_of(session)) != address[0]:  # addresses are reused
        session.close()
        raise SqlError(0, f"{answerer} answers at its address")
    return session


class Sessions:
    def __init__(self) -> None:
        self._open: dict[Address, Session] = {}

    def to(self, address: Address, access: Access) -> Session:
        if address not in self._open:
            self._open[address] = log_in(address, access)
        return self._open[address]

    def was_cut(self, address: Address) -> bool:
        """As by a restart."""
        return address in self._open and not self._open[address].is_open

    def end(self, address: Address) -> None:
        if session := self._open.pop(address, None):
            session.close()

    def keep_only(self, addresses: Collection[Address]) -> None:
        for address in [each for each in self._open if each not in addresses or self.was_cut(each)]:
            self.end(address)
