"""The commands for day-to-day work, on real servers."""

import json
import tarfile
from base64 import b64encode

import pytest
import yaml

from operator_py.kube.objects import Key
from tests.e2e import odd
from tests.e2e.runs import back_up
from tests.e2e.series import NEWEST, QUICK_MARIADB, each
from tests.e2e.server import Server, dba, kubectl
from tests.e2e.tenants.objects import Tenant
from tests.kube.cluster import KUBECONFIG, eventually, service_account_token

pytestmark = pytest.mark.cluster


def on(server, command, *arguments, **options):
    return dba("-n", server.namespace, *command.split(), server.name, *arguments, **options)


def refusal(*arguments, **options):
    result = on(*arguments, check=False, **options)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    return result.stderr


@QUICK_MARIADB
def test_status_doctor_and_the_list_of_backups_tell_what_is_so(trio):
    backup = back_up(trio).complete()
    shown = json.loads(on(trio, "status", "-o=json").stdout)
    assert {(each["name"], each["node"], each["role"] == "primary") for each in shown["members"]} == {
        (name, trio.pod(name)["spec"]["nodeName"], name == trio.primary) for name in trio.members
    }
    assert f"Strict: each commit waits for {' or '.join(trio.replicas)}." in on(trio, "status").stdout
    assert trio.name in dba("status", "-A").stdout
    assert [backup.name, "Complete", "Logical"] in [
        line.split()[:3] for line in on(trio, "backup list").stdout.splitlines()
    ]
    found = on(trio, "doctor", "--strict", "-o=yaml", check=False)
    assert (
        found.returncode,
        "BackupsInCluster" in {each["check"] for each in yaml.safe_load(found.stdout)},
    ) == (3, True)
    assert "add --yes" in refusal(trio, "restore", "--overwrite")


@each(NEWEST)
def test_a_piped_script_runs_as_it_was_saved_up_to_its_first_error(lone, table):
    script = f"\ufeffCREATE TABLE {table} (a VARCHAR(9) PRIMARY KEY);\r\n"
    script += f"INSERT INTO {table} VALUES ('é$`😀');\r\nNONSENSE;\r\nDROP TABLE {table};"
    failed = on(lone, "sql", "--as=app", stdin=script, check=False)
    assert (failed.returncode, "at line 3" in failed.stderr) == (1, True), failed.stderr
    assert lone.sql(f"SELECT a FROM {table}") == [("é$`😀",)]
    assert (
        on(lone, "sql", "-e", f"SELECT CURRENT_USER() AS who, a FROM {table}").stdout
        == "who\ta\nroot@%\té$`😀\n"
    )
    assert "no member other" in refusal(lone, "sql", "--member=other")


@QUICK_MARIADB
def test_a_report_has_the_logs_and_no_secret(lone, tmp_path):
    script = Tenant(lone).script("DO 'in-a-script'")
    script.complete()
    lone.shell(lone.primary, 'echo "leaked $1" >/proc/1/fd/2', odd.ROOT_PASSWORD)
    on(lone, "report", f"--file={tmp_path}/a.tgz")
    script.delete()
    with tarfile.open(tmp_path / "a.tgz") as archive:
        files = {each.name: archive.extractfile(each).read().decode() for each in archive}
    assert (
        "leaked (hidden)" in files[f"dba-report/namespaces/{lone.namespace}/logs/{lone.primary}.database.log"]
    )
    assert script.key.name in files[f"dba-report/namespaces/{lone.namespace}/sqljobs.yaml"]
    assert any("operator/logs" in name and lone.name in text for name, text in files.items())
    secrets = [value for key, value in lone.secret("accounts").items() if "password" in key]
    forms = [*secrets, *(b64encode(each.encode()).decode() for each in secrets), "in-a-script", "PRIVATE KEY"]
    assert [(name, form) for name, text in files.items() for form in forms if form in text] == []
    assert "File exists" in refusal(lone, "report", f"--file={tmp_path}/a.tgz")


@QUICK_MARIADB
def test_a_user_without_rights_is_told_so_and_a_viewer_sees_the_status(client, lone, tmp_path):
    config = yaml.safe_load(KUBECONFIG.read_text())
    account = Key(lone.namespace, f"viewer-of-{lone.name}")
    config["users"][0]["user"] = {"token": service_account_token(client, account)}
    (tmp_path / "config").write_text(yaml.safe_dump(config))
    assert "ask the cluster's administrator" in refusal(lone, "status", kubeconfig=tmp_path / "config")
    kubectl(
        "create",
        "-n",
        lone.namespace,
        "rolebinding",
        account.name,
        "--clusterrole=view",
        f"--serviceaccount={':'.join(account)}",
    )
    eventually(lambda: "Running" in on(lone, "status", kubeconfig=tmp_path / "config", check=False).stdout)
    assert (
        "only patterns"
        in on(lone, "report", f"--file={tmp_path}/a.tgz", kubeconfig=tmp_path / "config").stdout
    )


@each([], among=NEWEST)
def test_a_replica_is_rebuilt_on_request_whether_or_not_its_server_starts(client, namespace, series):
    server = Server(client, series[0], namespace, "db", replicas=3).apply().healthy()
    server.sql("CREATE TABLE kept (id INT PRIMARY KEY)", "INSERT INTO kept VALUES (1)")
    sound, damaged = server.replicas
    assert "dba switchover" in refusal(server, "rebuild", server.primary, "--yes")
    assert "add --yes" in refusal(server, "rebuild", sound)
    assert "leave --delete-volume out" in refusal(server, "rebuild", sound, "--delete-volume", "--yes")
    before = server.shell(sound, "cat /var/lib/mysql/id").stdout
    assert "is in its place" in on(server, "rebuild", sound, "--yes").stdout
    assert server.healthy().shell(sound, "cat /var/lib/mysql/id").stdout != before

    server.shell(damaged, "cd /var/lib/mysql/data; rm ibdata1; echo ruined >ibdata1")
    server.crash(damaged)
    eventually(lambda: "gtid" not in server.status["replication"]["members"][int(damaged[-1])])
    eventually(lambda: not server.pod(damaged)["status"]["containerStatuses"][0]["ready"])
    assert "add --delete-volume" in refusal(server, "rebuild", damaged, "--yes")
    assert "Deleted the volume" in on(server, "rebuild", damaged, "--delete-volume", "--yes").stdout
    server.healthy().await_rows("SELECT id FROM kept", [(1,)])
