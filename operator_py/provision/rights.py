"""What a Grant gives, and the sum of an account's Grants."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from operator_py.api.kinds import GRANT
from operator_py.api.provisions import EVERY, Granted, GrantSpec
from operator_py.engines import grants, naming
from operator_py.engines.privileges import GRANT_OPTION, Dialect, PrivilegeError, Right
from operator_py.engines.quoting import Account
from operator_py.engines.session import Session
from operator_py.kube.objects import Object, dig, is_deleting
from operator_py.plan.refusal import RefusalError, spec_of
from operator_py.provision import names
from operator_py.provision.run import is_ready
from operator_py.provision.target import Target


def asked_by(grant: Object, dialect: Dialect) -> Granted:
    spec = spec_of(grant, GrantSpec)
    names.check_object("schema", spec.database)
    names.check_object("table", spec.table)
    if spec.database == EVERY and spec.table != EVERY:
        raise RefusalError("InvalidSpec", f"The table {spec.table!r} needs one database, not *; name it.")
    if spec.database.lower() == "information_schema":
        raise RefusalError("InvalidSpec", "information_schema takes no grants, as every account may read it.")
    if spec.table == EVERY and dialect.has_wildcards and not naming.fits_a_grant(spec.database):
        raise RefusalError(
            "InvalidName",
            f"The schema name {spec.database!r} is too long: in a grant, each _, % and \\ counts twice "
            "towards the 64 characters; shorten it, or name tables.",
        )
    try:
        privileges = dialect.accept(spec.privileges, spec.database, spec.table)
    except PrivilegeError as error:
        raise RefusalError(error.reason, str(error)) from None
    privileges |= {GRANT_OPTION} if spec.grant_option else set()
    return Granted(privileges=sorted(privileges), database=spec.database, table=spec.table)


def recorded(grant: Object, dialect: Dialect) -> set[Right]:
    granted = dig(grant, "status.granted")
    return dialect.rights(granted["privileges"], granted["database"], granted["table"]) if granted else set()


def in_force(grant: Object, dialect: Dialect) -> set[Right]:
    """A typing error in an edit takes nothing away."""
    with suppress(RefusalError):
        asked = asked_by(grant, dialect)
        return dialect.rights(asked.privileges, asked.database, asked.table)
    return recorded(grant, dialect)


@dataclass(frozen=True)
class Entitlement:
    """All that one account is to have."""

    account: Account
    dialect: Dialect
    sources: list[Object]
    """Its Grants, also those that are being deleted."""
    own_schema: str | None = None
    """The application's account has all privileges on its schema without any Grant."""

    @classmethod
    def of(cls, target: Target, dialect: Dialect, account: Account) -> "Entitlement":
        found = [each for each in target.objects(GRANT.kind) if names.account_of(each) == account]
        own_schema = target.subject.settings.database if account == target.application else None
        return cls(account, dialect, found, own_schema)

    @property
    def rights(self) -> set[Right]:
        return self._sum(each for each in self.sources if not is_deleting(each))

    def align(self, session: Session) -> grants.Changes:
        return grants.align(session, self.dialect, self.account, self.rights)

    def repairs(self, changes: grants.Changes) -> list[str]:
        """Those changes that no new, edited or deleted Grant accounts for."""
        given = {right for each in self.sources for right in recorded(each, self.dialect)}
        expected = self._sum(filter(is_ready, self.sources))
        return grants.Changes(changes.granted & expected, changes.revoked - given).told()

    def _sum(self, counted: Iterable[Object]) -> set[Right]:
        own = (
            self.dialect.rights(self.dialect.all_at("schema"), self.own_schema) if self.own_schema else set()
        )
        return own.union(*(in_force(each, self.dialect) for each in counted))
