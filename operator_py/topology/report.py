"""The status that a snapshot amounts to. Pure."""

from dataclasses import dataclass

from operator_py.api.names import Names
from operator_py.api.status import MemberStatus, ReplicationStatus, ServerStatus
from operator_py.kube.conditions import condition, find
from operator_py.kube.objects import Object, dig
from operator_py.topology import archive_report, hibernation, space_report, tls_report, update_report
from operator_py.topology.contents import report as contents_report
from operator_py.topology.migration import report as migration_report
from operator_py.topology.placement import fault_of_pod, fault_of_primary, fault_of_replica
from operator_py.topology.snapshot import Member, Snapshot

_BEFORE_A_START = ("Pending", "Failed", "Starting", "Hibernating", "Hibernated")
_PROGRESS = ("gtid", "lagSeconds", "volumeUsedPercent")


@dataclass(frozen=True)
class _Verdict:
    holds: bool
    reason: str
    message: str


def status_before_first_run(resource: Object) -> Object:
    """For a server whose roles have stored no settings: there is nothing to observe."""
    refusal = find(resource, "Reconciled")
    if refusal and refusal["status"] == "False":
        phase = "Suspended" if refusal["reason"] == "Suspended" else "Failed"
        verdict = _Verdict(False, refusal["reason"], refusal["message"])
    else:
        phase, verdict = "Pending", _Verdict(False, "Pending", "The server's objects are being created.")
    return _with_conditions(resource, ServerStatus(phase=phase), {"Ready": verdict, "Healthy": verdict})


def status_without_secrets(resource: Object, names: Names) -> Object:
    """For a server that has run, and whose Secrets were lost while no operator knew them."""
    message = (
        f"The Secret {names.of('accounts')} or {names.of('tls')} is missing; Reconciled tells of new ones."
    )
    verdict = _Verdict(False, "SecretsMissing", message)
    return _with_conditions(
        resource, ServerStatus(phase="Unavailable"), {"Ready": verdict, "Healthy": verdict}
    )


def status(resource: Object, names: Names, cluster: Snapshot, *, waiting: str) -> Object:
    members = [m for m in cluster.members if m.ordinal < cleared_replicas(cluster) or m.pod]
    faults = {member.name: _fault(cluster, member) for member in members}
    ready = _readiness(cluster, faults, waiting)
    healthy = _health(cluster, faults, ready)
    primary, promotion = cluster.primary, cluster.record.promotion
    summary = ServerStatus(
        phase=_phase(resource, cluster, ready, healthy),
        replicas=sum(member.pod is not None for member in members),
        available_replicas=sum(not fault for fault in faults.values()),
        selector=",".join(f"{key}={value}" for key, value in names.member_labels.items()),
        current_primary=primary.name if primary else None,
        target_primary=promotion.target if promotion else primary.name if primary else None,
        server_version=(term.version or None) if (term := cluster.record.primary) else None,
        configuration=update_report.configuration(resource, cluster),
        awaiting_approval=update_report.awaiting_approval(cluster),
        last_restart=update_report.last_restart(resource, cluster),
        replication=ReplicationStatus(
            members=[_member_status(cluster, member, faults[member.name]) for member in members],
            durability=cluster.settings.durability,
            commits_alone=bool(cluster.record.alone),
            cleared_replicas=cleared_replicas(cluster),
        ),
        migration=migration_report.status(cluster),
        recovery_window=archive_report.window(resource, cluster.archiving) if cluster.archiving else None,
        presented_certificate=cluster.tls and tls_report.presented(resource, cluster.tls, cluster.audit),
        staged_passwords=audit.accounts if (audit := cluster.password_audit) and audit.is_staged else None,
    )
    verdicts = {
        "Ready": _Verdict(*migration_report.NOT_READY) if ready.holds and cluster.follows_source else ready,
        "Healthy": healthy,
        "UpToDate": _Verdict(*update_report.verdict(resource, cluster)),
    }
    if space := space_report.verdict(resource, cluster):
        verdicts["SpaceAvailable"] = _Verdict(*space)
    verdicts |= {name: _Verdict(*each) for name, each in contents_report.verdicts(resource, cluster).items()}
    if cluster.archiving and hibernation.has_no_members(cluster):
        verdicts["Archiving"] = _Verdict(False, "Hibernating", "The archiver stops with the members.")
    elif cluster.archiving:
        verdicts["Archiving"] = _Verdict(*archive_report.verdict(cluster.archiving, cluster.now))
    if secured := cluster.tls and tls_report.verdict(resource, cluster.tls, cluster.audit, cluster.now):
        verdicts["Secured"] = _Verdict(*secured)
    return _with_conditions(resource, summary, verdicts)


def without_progress(status: Object) -> Object:
    """The same but for what changes with every commit."""
    members = [
        {key: value for key, value in member.items() if key not in _PROGRESS}
        for member in dig(status, "replication.members", [])
    ]
    migration = dig(status, "migration", {}) | {"lagSeconds": None}
    return status | {
        "replication": dig(status, "replication", {}) | {"members": members},
        "migration": migration,
    }


def cleared_replicas(cluster: Snapshot) -> int:
    if hibernation.has_no_members(cluster):
        return 0
    return cluster.record.members if cluster.primary else len(cluster.members)


def _fault(cluster: Snapshot, member: Member) -> str:
    primary = cluster.primary
    if primary is None:
        return fault_of_pod(member) or "waits for a primary to be chosen"
    if member is primary:
        return fault_of_primary(cluster, primary)
    if cluster.is_leaving(member):
        return "is being removed"
    is_labelled = member.pod is not None and member.pod.serves_reads
    return fault_of_replica(cluster, member, primary) or ("" if is_labelled else "is about to serve reads")


def _readiness(cluster: Snapshot, faults: dict[str, str], waiting: str) -> _Verdict:
    primary = cluster.primary
    if primary is None or waiting:
        troubles = [
            f"{m.name} {m.pod.trouble}." for m in cluster.members if not m.seen and m.pod and m.pod.trouble
        ]
        message = " ".join([waiting or "A primary is being chosen.", *troubles[:1]])
        return _Verdict(False, "Hibernating" if cluster.settings.hibernates else "NoPrimary", message)
    if fault := faults[primary.name]:
        return _Verdict(False, "NotWritable", f"The primary {primary.name} {fault}.")
    return _Verdict(True, "Writable", f"{primary.name} takes writes.")


def _health(cluster: Snapshot, faults: dict[str, str], ready: _Verdict) -> _Verdict:
    if not ready.holds:
        return ready
    if any(faults.values()):
        message = " ".join(f"{name} {fault.rstrip('.')}." for name, fault in faults.items() if fault)
        return _Verdict(False, "MemberOutOfPlace", message)
    if fault := migration_report.fault(cluster):
        return _Verdict(False, "NotFollowing", fault)
    seen = cluster.serving.seen if cluster.serving else None
    if seen and seen.half_restored:
        message = (
            "A restore has begun and not ended. If none is running, restore again with overwrite: true, "
            "or accept the data as it is with DROP TABLE mysql.dba_unfinished_restore."
        )
        return _Verdict(False, "HalfRestored", message)
    is_lone = cluster.settings.replicas == 1
    is_settled = (
        cluster.record.members == cluster.settings.replicas
        and bool(cluster.record.alone) == is_lone
        and (
            seen is not None
            and (seen.galera is not None or cluster.is_migrating or seen.starts_writable == is_lone)
        )
    )
    if not is_settled:
        return _Verdict(False, "Scaling", "Durability is being set for the new number of members.")
    return _Verdict(True, "InPlace", "Every member is in its place.")


def _phase(resource: Object, cluster: Snapshot, ready: _Verdict, healthy: _Verdict) -> str:
    if cluster.is_hands_off:
        return "Suspended"
    if cluster.settings.hibernates:
        return "Hibernating" if any(member.pod for member in cluster.members) else "Hibernated"
    if healthy.holds:
        return "Following" if cluster.is_migrating else "Running"
    if dig(resource, "status.phase", "Pending") in _BEFORE_A_START:
        return "Starting"
    return "Degraded" if ready.holds else "Unavailable"


def _member_status(cluster: Snapshot, member: Member, fault: str) -> MemberStatus:
    is_primary = member is cluster.primary
    return MemberStatus(
        name=member.name,
        role="primary" if is_primary else "replica",
        version=member.version or None,
        volume_used_percent=cluster.audit.used_percent.get(member.name) if cluster.audit else None,
        gtid=str(member.executed) if member.seen else None,
        lag_seconds=member.source.lag_seconds if member.source else None,
        acknowledges=member.is_acknowledging if member.seen and not is_primary else None,
        error=f"{member.name} {fault}" if fault else None,
    )


def _with_conditions(resource: Object, summary: ServerStatus, verdicts: dict[str, _Verdict]) -> Object:
    """We work from the settings that the roles stored, so we describe the generation that they last saw."""
    generation = dig(find(resource, "Reconciled"), "observedGeneration", 0)
    previous = dig(resource, "status.conditions", [])
    conditions = [
        condition(previous, name, v.holds, v.reason, v.message, generation) for name, v in verdicts.items()
    ]
    return summary.to_json() | {"observedGeneration": generation, "conditions": conditions}
