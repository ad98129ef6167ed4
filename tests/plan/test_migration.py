"""When a server counts as migrating, and what it keeps of the source."""

import json

import pytest

from operator_py.api.kinds import RESTORE
from operator_py.kube.objects import CONFIG_MAP, SECRET
from tests.plan.servers import inspected, left_by, ours, plan, refusal, secret

EXTERNAL = {"host": "old", "username": "mover", "passwordSecretKeyRef": {"name": "mover", "key": "password"}}
SPEC = {"bootstrapFrom": {"external": EXTERNAL}, "backupPolicy": {"archiveBinlogs": True}}
SECRETS = {"mover": secret({"password": b"hunter2"})}
FOLLOWING = {"accounts": "applied", "move": {"stage": "Following"}}


def copying(phase):
    restore = ours(
        spec=plan(SPEC, secrets=SECRETS)["bootstrap"]["spec"], status={"phase": phase, "gtid": "0-1-7"}
    )
    restore["metadata"]["ownerReferences"] = [{"uid": "u"}]
    return inspected(SPEC, {}, is_empty=True, secrets=SECRETS) | {(RESTORE.kind, "db-bootstrap"): restore}


def copied(record):
    """Without the Restore, as after the server was deleted and applied again."""
    return left_by(SPEC, secrets=SECRETS, objects=copying("Complete"), record=record)


def test_the_password_is_in_a_secret_and_nowhere_else():
    planned = plan(SPEC, secrets=SECRETS)
    assert planned.pop("migration") == {"source-password": "hunter2"}
    assert "hunter2" not in json.dumps(planned)


def test_a_missing_secret_is_named():
    assert "spec.bootstrapFrom.external.passwordSecretKeyRef" in str(refusal(SPEC))
    tls = {"enabled": True, "serverCASecretRef": {"name": "their-ca"}}
    assert "their-ca" in str(
        refusal({"bootstrapFrom": {"external": EXTERNAL | {"tls": tls}}}, secrets=SECRETS)
    )


def test_the_copy_is_followed_and_the_archiver_waits():
    settings = plan(SPEC, secrets=SECRETS, objects=copying("Complete"))["settings"]
    assert (settings["awaitsData"], settings["archives"]) == (False, False)
    assert settings["migration"]["copiedAt"] == "0-1-7"


def test_the_server_that_was_copied_is_remembered_when_the_host_changes():
    objects = copying("Complete")
    objects[RESTORE.kind, "db-bootstrap"]["status"]["sourceFingerprint"] = '{"server": "7"}'
    following = left_by(SPEC, secrets=SECRETS, objects=objects, record=FOLLOWING)
    moved = {"bootstrapFrom": {"external": EXTERNAL | {"host": "other"}}}
    migration = plan(moved, secrets=SECRETS, objects=following)["settings"]["migration"]
    assert (migration["source"]["host"], migration["copiedFrom"]["server"]) == ("other", "7")


def test_taking_the_field_out_ends_it_before_the_copy_but_not_after():
    assert "migration" not in plan({}, objects=copying("Failed"))["settings"]
    kept = {(SECRET, "db-migration"): secret({"source-password": b"hunter2"})}
    planned = plan({}, objects=copied(FOLLOWING) | kept)
    assert planned["settings"]["migration"]["source"]["host"] == "old"
    assert planned["migration"] == {"source-password": "hunter2"}


def test_an_upgrade_waits_for_the_cut_over():
    earlier = SPEC | {"version": "10.11"}
    done = left_by(earlier, secrets=SECRETS) | {
        key: each for key, each in copying("Complete").items() if key[0] == RESTORE.kind
    }
    planned = plan(SPEC | {"version": "11.8"}, secrets=SECRETS, objects=done)
    assert (planned["settings"]["version"], "dba promote" in planned["hold"]["cause"]) == ("10.11", True)


def test_the_source_may_move():
    moved = {"bootstrapFrom": {"external": EXTERNAL | {"host": "other"}}}
    planned = plan(moved, secrets=SECRETS, objects=copied(FOLLOWING))
    assert planned["bootstrap"] is None
    assert planned["settings"]["migration"]["source"]["host"] == "other"


@pytest.mark.parametrize(
    "objects",
    [
        copied(FOLLOWING | {"move": {"stage": "Promoted"}}),
        left_by({}),
        {key: each for key, each in left_by({}).items() if key[0] != CONFIG_MAP},
    ],
    ids=["promoted", "never migrated", "state lost"],
)
def test_a_server_that_has_its_own_data_ignores_the_field_and_needs_no_secret(objects):
    spec = SPEC | {"version": "11.8"}
    planned = plan(spec, objects=objects)
    if "inspection" in planned["settings"]:
        assert (planned["migration"], planned["bootstrap"]) == ({}, None)
        planned = plan(spec, objects=inspected(spec, objects, is_empty=False))
    assert (planned["migration"], planned["bootstrap"], planned["settings"]["archives"]) == ({}, None, True)
    assert "migration" not in planned["settings"]
