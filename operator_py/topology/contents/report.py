"""What status says of tables that are not InnoDB, and of scheduled events. Pure."""

from operator_py.api.messages import listed
from operator_py.kube.conditions import find
from operator_py.kube.objects import Object
from operator_py.topology.contents import conversion
from operator_py.topology.contents.model import Contents, EventSummary
from operator_py.topology.snapshot import Member, Snapshot

Verdict = tuple[bool, str, str]


def verdicts(resource: Object, cluster: Snapshot) -> dict[str, Verdict]:
    """Each is present only while there are such tables or events. What is not known stays as it was shown."""
    contents, primary = cluster.contents, cluster.serving
    events = contents and contents.events
    found = {
        "Transactional": _of_tables(cluster, primary, contents)
        if contents and primary
        else _shown(resource, "Transactional"),
        "EventsRunning": _of_events(events) if events else _shown(resource, "EventsRunning"),
    }
    return {name: verdict for name, verdict in found.items() if verdict}


def obstacles(cluster: Snapshot, primary: Member, contents: Contents) -> str:
    """Says which tables will not be converted by themselves, and why the first will not."""
    found = {table: conversion.obstacle(cluster, primary, contents, table) for table in contents.tables}
    lasting = {table: each.cause for table, each in found.items() if each and not each.is_brief}
    return (
        f"Not InnoDB, and so not safe to copy: {listed(lasting)}. {next(iter(lasting.values()))}"
        if lasting
        else ""
    )


def _of_tables(cluster: Snapshot, primary: Member, contents: Contents) -> Verdict | None:
    message = obstacles(cluster, primary, contents)
    return (False, "TablesNotConverted", message) if message else None


def _of_events(events: EventSummary) -> Verdict | None:
    if events.held:
        message = f"These scheduled events wait until you run `dba resume-events`: {listed(events.held)}."
        return False, "EventsHeld", message
    if events.enabled and not events.is_scheduler_on:
        message = f"The event scheduler is off, so these enabled events do not run: {listed(events.enabled)}."
        return False, "SchedulerOff", message
    return (True, "Running", "Every enabled event runs on the primary.") if events.enabled else None


def _shown(resource: Object, name: str) -> Verdict | None:
    shown = find(resource, name)
    return (shown["status"] == "True", shown["reason"], shown["message"]) if shown else None
