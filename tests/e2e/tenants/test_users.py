from contextlib import closing

import pymysql
import pytest

from operator_py.api.names import ROTATE_ANNOTATION
from operator_py.kube.client import ApiError
from operator_py.kube.objects import SECRET, Key
from tests.e2e import jdbc, odd
from tests.e2e.series import NEWEST, QUICK_MARIADB, QUICK_MYSQL, each
from tests.e2e.server import put_secret
from tests.e2e.tenants.objects import ask, connect, has_account, lets_in, root
from tests.kube.cluster import eventually, unique

pytestmark = pytest.mark.cluster


@each(NEWEST)
def test_any_order_converges_and_odd_text_arrives_byte_for_byte(client, trio, tenant):
    name, schema, source = f"{odd.USERNAME}`1", f"{odd.DATABASE}\\.1", unique("password")
    grant = tenant.grant(name, schema, "ALL")
    assert "create a User" in grant.says("WaitingForUser")
    user = tenant.user(name=name, passwordSecretKeyRef={"name": source, "key": "p"})
    assert f"Secret {source}, named by spec.passwordSecretKeyRef, does not exist" in user.says(
        "SecretNotFound"
    )
    put_secret(client, trio.namespace, source, p="")
    user.says("InvalidPassword")
    assert not has_account(trio, name)

    put_secret(client, trio.namespace, source, p=odd.PASSWORD)
    grant.ready()
    tenant.database(name=schema).ready()
    secret = user.ready().secret
    assert secret.keys() == trio.secret("app").keys()
    assert (secret["username"], secret["password"], secret["database"]) == (name, odd.PASSWORD, schema)
    assert ask(trio, secret, "SELECT CURRENT_USER(), DATABASE()") == [(f"{name}@%", schema)]
    assert not lets_in(trio, secret, password=odd.PASSWORD.strip().encode())

    put_secret(client, trio.namespace, source, p="another")
    eventually(lambda: user.secret["password"] == "another")
    assert lets_in(trio, user.secret)
    assert not lets_in(trio, secret)
    assert user.drift() == []


@each([])
def test_jdbc_drivers_connect_with_the_secret_and_verify_the_server(client, trio, tenant):
    for name, password, schema in [("plain", "plain", "plain"), (odd.USERNAME, odd.PASSWORD, odd.DATABASE)]:
        put_secret(client, trio.namespace, source := unique("password"), p=password)
        tenant.database(name=schema).ready()
        grant = tenant.grant(name, schema, "SELECT")
        user = tenant.user(name=name, passwordSecretKeyRef={"name": source, "key": "p"}).ready()
        grant.ready()
        for verify in (False, True):
            who = jdbc.query(trio, user.secret, "SELECT CONCAT(CURRENT_USER(), DATABASE())", verify=verify)
            assert who == f"{name}@%{schema}"


@QUICK_MYSQL
def test_limits_and_requirements_hold_and_drift_is_repaired(trio, tenant):
    user = tenant.user(maxUserConnections=1, require={"ssl": True}).ready()
    secret, account = user.secret, f"'{user.name}'@'%'"
    assert not lets_in(trio, secret, tls=False)
    assert ("&useSsl=true" if trio.is_mariadb else "&sslMode=REQUIRED") in secret["jdbc-uri"]
    with (
        closing(connect(trio, secret)),
        pytest.raises(pymysql.OperationalError, match="max_user_connections"),
    ):
        connect(trio, secret)
    with pytest.raises(ApiError, match=r"spec\.require\.subject"):
        user.apply(require={"subject": "/CN=o'clock"})
    user.apply(maxUserConnections=None, require={"subject": '/CN=a "b" `č`;'}).ready()
    assert not lets_in(trio, secret)
    secret = user.apply(require=None).ready().secret
    assert lets_in(trio, secret)
    assert user.drift() == []

    for statement, words in [
        (f"ALTER USER {account} IDENTIFIED BY 'by hand'", "set the account's password"),
        (f"ALTER USER {account} ACCOUNT LOCK", "unlocked"),
        (f"DROP USER {account}", "created the account"),
    ]:
        root(trio, statement)
        user.annotate()
        eventually(lambda: words in " ".join(user.drift()))  # noqa: B023
        assert lets_in(trio, secret)
    assert user.secret == secret


@QUICK_MARIADB
def test_deleting_a_user_ends_its_access_everywhere_unless_it_is_retained(trio, tenant):
    user = tenant.user().ready()
    secret = user.secret
    user.apply(cleanupPolicy="Retain", passwordSecretKeyRef={"name": "absent", "key": "p"}).delete()
    assert lets_in(trio, secret)
    user.apply(cleanupPolicy=None, passwordSecretKeyRef=None).ready()
    assert user.secret == secret

    eventually(lambda: lets_in(trio, secret, on=trio.replicas[0]))
    sessions = [connect(trio, secret, on=member) for member in (trio.primary, trio.replicas[0])]
    user.delete()
    for session in sessions:
        with pytest.raises(pymysql.OperationalError):
            session.query("SELECT 1")
    assert not has_account(trio, user.name)
    eventually(lambda: user.secret == {})


@QUICK_MYSQL
def test_an_account_has_one_holder_and_ours_are_reserved(trio, tenant):
    first = tenant.user().ready()
    second, third = tenant.user(name=first.name), tenant.user(name=first.name)
    assert f"belongs to the User {first.key}" in second.says("Conflict")
    third.says("Conflict")
    third.delete()
    assert lets_in(trio, first.secret)
    assert second.secret == {}
    first.delete()
    assert lets_in(trio, second.ready().secret)

    cases = {
        "root": "ReservedName",
        "DBA_operator": "ReservedName",
        "app": "Conflict",
        "ends ": "InvalidName",
    }
    cases |= {} if trio.is_mariadb else {"x" * 33: "InvalidName"}
    tenant.user(name="app", host="10.%").says("Conflict")
    for user, reason in [(tenant.user(name=name), reason) for name, reason in cases.items()]:
        user.says(reason)
    tenant.leave()
    assert trio.sql("SELECT CURRENT_USER()") == [("app@%",)]
    assert root(trio, "SELECT CURRENT_USER()") == [("root@%",)]


@each(NEWEST[:1], among=NEWEST)
def test_a_secret_of_the_users_own_is_never_lost(client, trio, tenant):
    called = unique("shop")
    put_secret(client, trio.namespace, f"{called}-user", password="mine", note="keep")
    user = tenant.user(called)
    user.says("NameTaken")
    assert not has_account(trio, called)
    user.apply(passwordSecretKeyRef={"name": f"{called}-user", "key": "password"}).ready()
    assert lets_in(trio, user.secret, password="mine")
    assert "ownerReferences" not in client.get(SECRET, Key(trio.namespace, f"{called}-user"))["metadata"]
    assert user.secret["note"] == "keep"


@QUICK_MARIADB
def test_a_generated_password_can_be_edited_and_rotated(client, trio, tenant):
    user = tenant.user().ready()
    generated, edit = user.secret, {"stringData": {"password": "edited&/"}}
    client.patch(SECRET, Key(trio.namespace, f"{user.name}-user"), edit, manager="test")
    eventually(lambda: "edited%26%2F" in user.secret["uri"])
    old = user.secret
    assert (lets_in(trio, old), lets_in(trio, generated)) == (True, False)

    user.annotate(ROTATE_ANNOTATION, "first grace=1h")
    eventually(lambda: user.status.get("lastRotation"))
    new = user.secret
    user.apply(maxUserConnections=9).ready()
    assert new["password"] != old["password"]
    assert (lets_in(trio, new), lets_in(trio, old)) == (True, True)

    user.annotate(ROTATE_ANNOTATION, "second grace=2s")
    eventually(lambda: user.secret != new and not lets_in(trio, new))
    assert (lets_in(trio, user.secret), lets_in(trio, old)) == (True, False)
    assert user.drift() == []
