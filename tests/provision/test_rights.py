import pytest

from operator_py.engines.grants import Changes
from operator_py.engines.privileges import Right
from operator_py.engines.quoting import Account
from operator_py.plan.refusal import RefusalError
from operator_py.provision.rights import Entitlement, asked_by
from tests.engines.dialects import MYSQL, ON_SCHEMAS
from tests.provision.objects import resource

READY = {"type": "Ready", "status": "True", "observedGeneration": 1}


def grant(*privileges, had=None, is_deleting=False, **spec):
    """`had` is what status records. It is Ready if that is what it asks for."""
    status = {"granted": {"privileges": had, "database": "shop", "table": "*"}} if had else {}
    status |= {"conditions": [READY]} if had == list(privileges) else {}
    spec = {"username": "me", "database": "shop", "privileges": list(privileges)} | spec
    return resource("Grant", "g", spec, status=status, is_deleting=is_deleting)


def entitlement(*sources, own_schema=None):
    return Entitlement(Account("me"), MYSQL, list(sources), own_schema)


def on_shop(*privileges):
    return {Right("`shop`.*", privilege) for privilege in privileges}


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        ([], set()),
        ([grant("SELECT", "INSERT"), grant("select", "DROP")], on_shop("SELECT", "INSERT", "DROP")),
        ([grant("SELECT", grantOption=True)], on_shop("SELECT", "GRANT OPTION")),
        ([grant("DROP"), grant("DROP", table="t")], on_shop("DROP") | {Right("`shop`.`t`", "DROP")}),
        ([grant("SELECT"), grant("SELECT", "DROP", had=["DROP"], is_deleting=True)], on_shop("SELECT")),
        ([grant("INSERT", had=["SELECT"])], on_shop("INSERT")),
        ([grant("INSERT", "SELCT", had=["SELECT"])], on_shop("SELECT")),
        ([grant("INSERT", "SUPER"), grant("SELECT")], on_shop("SELECT")),
    ],
    ids=[
        "no Grant",
        "overlapping",
        "with grant option",
        "a schema and its table",
        "one being deleted",
        "an edit",
        "a refused edit takes nothing away",
        "a refused Grant gives nothing",
    ],
)
def test_an_account_has_the_sum_of_its_grants(sources, expected):
    assert entitlement(*sources).rights == expected


def test_the_application_keeps_its_schema_beside_any_grant():
    rights = entitlement(grant("SELECT"), own_schema="my_app").rights
    assert rights == on_shop("SELECT") | {Right(r"`my\_app`.*", privilege) for privilege in ON_SCHEMAS}


@pytest.mark.parametrize(
    ("source", "granted", "revoked", "told"),
    [
        (grant("SELECT", had=["SELECT"]), ["SELECT"], [], ["granted SELECT ON `shop`.*"]),
        (grant("SELECT", had=["SELECT"]), [], ["DROP"], ["revoked DROP ON `shop`.*"]),
        (grant("SELECT"), ["SELECT"], [], []),
        (grant("INSERT", had=["SELECT"]), ["INSERT"], ["SELECT"], []),
        (grant("SELECT", had=["SELECT"], is_deleting=True), [], ["SELECT"], []),
    ],
    ids=["revoked by hand", "granted by hand", "a new Grant", "an edited one", "a deleted one"],
)
def test_only_what_no_change_of_a_grant_explains_is_told_as_drift(source, granted, revoked, told):
    assert entitlement(source).repairs(Changes(on_shop(*granted), on_shop(*revoked))) == told


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ({"database": "*", "table": "t"}, "InvalidSpec"),
        ({"database": "INFORMATION_SCHEMA"}, "InvalidSpec"),
        ({"database": "a_" * 22}, "InvalidName"),
        ({"database": "shop "}, "InvalidName"),
        ({"table": "🔑"}, "InvalidName"),
    ],
)
def test_a_target_that_the_server_would_not_take_is_refused(spec, reason):
    with pytest.raises(RefusalError) as raised:
        asked_by(grant("SELECT", **spec), MYSQL)
    assert raised.value.reason == reason
