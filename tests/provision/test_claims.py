from itertools import permutations

import pytest

from operator_py.provision.claims import holder
from tests.provision.objects import resource


def user(name, born, *, has_claim=False, is_deleting=False):
    return resource(
        "User", name, status={"name": "me"} if has_claim else {}, born=born, is_deleting=is_deleting
    )


@pytest.mark.parametrize(
    ("first", "others"),
    [
        (user("z", 1), [user("a", 2), user("b", 3)]),
        (user("a", 1), [user("b", 1)]),
        (user("z", 2, has_claim=True), [user("a", 1)]),
        (user("z", 2, has_claim=True, is_deleting=True), [user("a", 1)]),
        (user("z", 2), [user("a", 1, is_deleting=True)]),
        (user("z", 1, has_claim=True), [user("a", 2, has_claim=True)]),
    ],
    ids=[
        "the oldest",
        "by name within a second",
        "a holder is not displaced",
        "nor while it cleans up",
        "one that leaves without a claim does not count",
        "the older of two holders",
    ],
)
def test_every_claimant_finds_the_same_holder(first, others):
    assert all(holder(list(order)) is first for order in permutations([first, *others]))


@pytest.mark.parametrize("claimants", [[], [user("a", 1, is_deleting=True)]])
def test_nobody_holds_what_nobody_wants(claimants):
    assert holder(claimants) is None
