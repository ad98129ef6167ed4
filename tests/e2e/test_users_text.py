from urllib.parse import unquote, urlsplit

import pymysql
import pytest

from operator_py.kube.objects import CONFIG_MAP
from tests.e2e import odd
from tests.e2e.server import kubectl, operator_log, put_secret
from tests.kube.cluster import eventually

pytestmark = pytest.mark.cluster


def test_names_and_passwords_reach_the_server_byte_for_byte(lone):
    assert lone.sql("SELECT CURRENT_USER(), DATABASE()", password=odd.PASSWORD) == [
        (f"{odd.USERNAME}@%", odd.DATABASE)
    ]
    assert lone.sql("SELECT CURRENT_USER()", user="root", password=odd.ROOT_PASSWORD) == [("root@%",)]
    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        lone.sql("DO 1", password=odd.PASSWORD.strip())


def test_the_connection_secret_holds_the_same_text(lone):
    secret = lone.secret("app")
    expected = (odd.USERNAME, odd.PASSWORD, odd.DATABASE)
    assert (secret["username"], secret["password"], secret["database"]) == expected
    uri = urlsplit(secret["uri"])
    assert tuple(map(unquote, (uri.username, uri.password, uri.path[1:]))) == expected
    assert (uri.hostname, str(uri.port)) == (secret["host"], secret["port"])
    assert secret["jdbc-uri"].startswith(f"jdbc:{lone.program}://{secret['host']}:3306/")


def test_my_cnf_works_as_it_was_pasted(lone):
    assert lone.sql("SELECT @@max_connections, @@global.wait_timeout, @greeting") == [
        (44, 777, "{{ 7 * 7 }} $HOME")
    ]
    assert "# pasted from {{ somewhere }} 🔑\n" in lone.get(CONFIG_MAP, "config")["data"]["my.cnf"]


def test_an_annotation_reaches_the_pod_byte_for_byte(lone):
    assert lone.pod(lone.primary)["metadata"]["annotations"]["note"] == odd.ANNOTATION


def test_no_password_shows_in_logs_events_or_status(lone):
    shown = operator_log() + kubectl("logs", "-n", lone.namespace, lone.primary).stdout
    shown += kubectl("get", "-n", lone.namespace, "-o", "yaml", "events,configmaps,statefulsets,dba").stdout
    own = [
        lone.secret("accounts")[f"{name}-password"]
        for name in ("operator", "replication", "backup", "metrics")
    ]
    assert [text for text in (*own, "$(id)", "DROP USER root;") if text in shown] == []


def test_editing_a_named_secret_changes_the_password_without_a_restart(client, shared_namespace, every_lone):
    def accepts(server, password):
        try:
            return bool(server.sql("SELECT 1", password=password))
        except pymysql.OperationalError:
            return False

    def containers():
        return [each.containers() for each in every_lone]

    before = containers()
    for old, new in ((odd.PASSWORD, "another"), ("another", odd.PASSWORD)):
        put_secret(client, shared_namespace, "odd", root=odd.ROOT_PASSWORD, app=new)
        eventually(lambda: all(accepts(server, new) for server in every_lone), timeout=120)  # noqa: B023
        assert not any(accepts(server, old) for server in every_lone)
        assert {server.secret("app")["password"] for server in every_lone} == {new}
    assert "referenced Secret odd changed" in operator_log()
    assert containers() == before
