"""A table and its storage engine. Data only.

A table whose engine has no transactions is not safe to replicate or to copy. A crash can leave it different
on each member, a dump does not see it at one moment, MySQL's clone plugin copies it without its rows, and a
restart empties MEMORY.
"""

from dataclasses import dataclass

from operator_py.api.quantity import MIB
from operator_py.engines.quoting import identifier

MEMORY, MERGE, MYISAM = "MEMORY", "MRG_MYISAM", "MYISAM"
NON_TRANSACTIONAL = frozenset({MYISAM, MEMORY, "ARIA", "ARCHIVE", "CSV"})
"""The engines that keep rows on the member. MERGE, FEDERATED and the like have none of their own."""

AUTOMATIC_BYTES = 64 * MIB
"""The largest table that is converted without a request, as writes to it wait meanwhile."""


@dataclass(frozen=True, order=True)
class Table:
    schema: str
    name: str
    engine: str
    """In upper case. Empty where the server could not tell, as while the table is locked for DDL."""

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def quoted(self) -> str:
        return f"{identifier(self.schema)}.{identifier(self.name)}"
