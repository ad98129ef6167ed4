"""Which of several objects holds a schema or an account.

An object writes `status.name` before it changes anything on the server. So one without it has nothing to
remove, and one with it is never displaced by a newcomer.
"""

from collections.abc import Callable

from operator_py.kube.objects import Key, Kind, Object, dig, is_deleting
from operator_py.plan.refusal import RefusalError
from operator_py.provision.run import seniority
from operator_py.provision.target import Target

Identity = Callable[[Object], object]
"""What an object asks for, as the server compares it."""


def has_claim(resource: Object) -> bool:
    return bool(dig(resource, "status.name"))


def holder(claimants: list[Object]) -> Object | None:
    standing = (each for each in claimants if has_claim(each) or not is_deleting(each))
    return min(standing, key=lambda each: (not has_claim(each), seniority(each)), default=None)


def rivals(target: Target, identity: Identity) -> list[Object]:
    own = target.run.resource
    others = (each for each in target.objects(Kind.of(own)) if Key.of(each) != Key.of(own))
    return [each for each in others if identity(each) == identity(own)]


def check_is_ours(target: Target, identity: Identity, what: str) -> None:
    own = target.run.resource
    first = holder([own, *rivals(target, identity)])
    if first and first is not own:
        target.run.note({})
        raise RefusalError(
            "Conflict", f"{what} belongs to the {own['kind']} {Key.of(first)}; delete one of the two."
        )
