"""Decides whether the server at the source's address is the source, and whether a feed came from it. Pure."""

from dataclasses import dataclass

from operator_py.api.external import FIELD, Endpoint, Fingerprint
from operator_py.engines.history import History
from operator_py.engines.migration.lineage import Answer, count
from operator_py.engines.observation import Feed
from operator_py.topology.migration import checking
from operator_py.topology.snapshot import Snapshot


@dataclass(frozen=True)
class Question:
    """What was known before the server was asked. The source then has all of it, however busy it is."""

    endpoint: Endpoint
    required: History
    known: Fingerprint | None
    feed: Feed | None
    """The primary's feed, if its applier waits for this check."""
    unapplied: History

    @classmethod
    def of(cls, cluster: Snapshot, endpoint: Endpoint) -> "Question":
        feed, primary = checking.unchecked_feed(cluster), cluster.serving
        unapplied = feed.received - primary.executed if feed and primary else History()
        return cls(
            endpoint, checking.required_gtids(cluster), checking.known_source(cluster), feed, unapplied
        )


def why_wrong(question: Question, answer: Answer) -> str | None:
    """Why the server is not the source, with the next step."""
    address, known, found = question.endpoint.source.address, question.known, answer.fingerprint
    mend = f"It is not followed; correct {FIELD}, or where that leads"
    if not answer.history.contains(question.required):
        return (
            f"{address} lacks transactions that came from the source, "
            f"so it is another server, or a replica that is behind. {mend}."
        )
    if known is None or (known.server, known.boot) == (found.server, found.boot):
        return None
    if known.server != found.server:
        is_related = bool(question.required)
        return None if is_related else f"{address} is not the server that was copied. {mend}."
    if answer.at_known is not None and known.least <= count(answer.at_known) <= known.most:
        return None
    return (
        f"{address} has the source's server_id but not its binlog {known.binlog}, so it is another server. "
        f"{mend}. If it is a copy of the source that has taken over, give it a server_id of its own."
    )


def has_sent_feed(question: Question, answer: Answer) -> bool | None:
    """Whether what the waiting feed has received is this server's. None if no feed waits."""
    if question.feed is None:
        return None
    is_in_binlog = answer.at_feed is not None and answer.at_feed.reaches(question.unapplied)
    return (
        question.feed.server == answer.fingerprint.server
        and answer.history.contains(question.unapplied)
        and (is_in_binlog or not answer.fingerprint.binlog)
    )
