"""Whether a source can be copied and followed without losing a row. Each objection names its fix."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from operator_py.api.external import FIELD, Endpoint
from operator_py.api.names import Names
from operator_py.api.server import MAX_MEMBERS
from operator_py.api.settings import Settings
from operator_py.api.versions import is_later_series, numbers_of, plain, series_of
from operator_py.engines.migration import CHANNELS, source
from operator_py.engines.migration.source import Holdings, Identity, UnfitError
from operator_py.engines.session import Session

_SUGGESTED_STEP = 100


@dataclass(frozen=True)
class Follower:
    """The server that is to follow it."""

    names: Names
    series: str
    first_server_id: int
    lower_case_table_names: int

    @classmethod
    def of(cls, names: Names, settings: Settings) -> "Follower":
        folding = settings.first_start_options.get("lower_case_table_names", 0)
        return cls(names, settings.running_series, settings.server_id_start_index, folding)


def check(session: Session, endpoint: Endpoint, follower: Follower) -> None:
    """Raises the first objection. Each part can only be asked of a source that has passed those before it."""
    identity = source.identity_of(session)
    _raise_first(to_identity(identity, follower))
    _raise_first(to_account(source.privileges_of(session), endpoint, identity.kind))
    _raise_first(to_holdings(source.holdings_of(session, identity), identity, follower))


def check_followable(session: Session, identity: Identity, follower: Follower) -> bool:
    """Raises the first objection that still matters after the copy. Returns whether the source is fed."""
    _raise_first(to_identity(identity, follower))
    is_fed = source.is_fed(session, identity)
    _raise_first(_to_logging(source.binlog_filter_of(session, identity), identity, is_fed=is_fed))
    return is_fed


def to_identity(identity: Identity, follower: Follower) -> Iterator[UnfitError]:
    kind, version, channel = identity.kind, plain(identity.version), CHANNELS[identity.kind]
    series = series_of(version)
    if kind != follower.names.kind:
        yield UnfitError("WrongEngine", f"The source is a {kind} {version}; migrate it into the kind {kind}.")
    if numbers_of(version) < numbers_of(channel.oldest_source):
        yield UnfitError(
            "WrongVersion",
            f"The source runs {version}; upgrade it to {channel.oldest_source} or later first.",
        )
    if is_later_series(series, follower.series):
        yield UnfitError(
            "WrongVersion",
            f"The source runs {version}, later than {follower.series}; set spec.version to its series.",
        )
    elif series != follower.series and not channel.dumps_earlier_series:
        yield UnfitError(
            "WrongVersion",
            f'The source runs {version}; set spec.version to "{series}", and upgrade after the cut-over.',
        )
    if not identity.has_binlog:
        yield UnfitError("SourceBinlog", "The source writes no binlog; restart it with log_bin.")
    if not identity.has_gtids:
        yield UnfitError(
            "SourceBinlog", "The source has no GTIDs; set its enforce_gtid_consistency and gtid_mode to ON."
        )
    if identity.binlog_format != "ROW":
        yield UnfitError(
            "SourceBinlog",
            f"The source has binlog_format {identity.binlog_format}; "
            "set it to ROW, and have its clients connect again.",
        )
    if identity.lower_case_table_names != follower.lower_case_table_names:
        yield UnfitError(
            "SourceSettings",
            f"The source has lower_case_table_names = {identity.lower_case_table_names}; "
            "set the same in spec.myCnf.",
        )
    yield from _to_ids({identity.server_id}, "The source has", follower)


def to_account(privileges: Collection[str], endpoint: Endpoint, kind: str) -> Iterator[UnfitError]:
    channel, user = CHANNELS[kind], endpoint.source.username
    missing = [name for name in channel.privileges if name not in privileges]
    if missing and "ALL PRIVILEGES" not in privileges:
        yield UnfitError(
            "SourcePrivileges",
            f"{user} lacks privileges on the source; GRANT {', '.join(missing)} ON *.* to it.",
        )
    if len(endpoint.password.encode()) > channel.longest_password:
        yield UnfitError(
            "InvalidPassword",
            f"{kind} replicates with a password of at most {channel.longest_password} bytes; "
            f"give {user} a shorter one.",
        )


def to_holdings(holdings: Holdings, identity: Identity, follower: Follower) -> Iterator[UnfitError]:
    yield from _to_ids(holdings.related_ids, "A replica or an earlier primary of the source has", follower)
    yield from _to_logging(holdings.binlog_filter, identity, is_fed=holdings.is_fed)
    if tables := holdings.unsnapshotted:
        listed = ", ".join(tables[:5]) + (f" and {len(tables) - 5} more" if len(tables) > 5 else "")
        yield UnfitError(
            "SourceTables",
            f"No snapshot covers the source's {listed}, so rows could be copied twice; "
            "convert each with ALTER TABLE ... ENGINE = InnoDB.",
        )
    if not holdings.schemas:
        yield UnfitError("SourceTables", f"The source has no schema to copy; check {FIELD}.host.")


def _to_logging(binlog_filter: str, identity: Identity, *, is_fed: bool) -> Iterator[UnfitError]:
    if binlog_filter:
        yield UnfitError(
            "SourceBinlog",
            f"The source keeps some changes out of its binlog; restart it without {binlog_filter}.",
        )
    if is_fed and not identity.logs_replicated:
        yield UnfitError(
            "SourceBinlog",
            f"The source does not log what it replicates; name its primary in {FIELD}.host, "
            "or restart it with log_slave_updates.",
        )


def _to_ids(taken: Collection[int], whose: str, follower: Follower) -> Iterator[UnfitError]:
    """Against every member that the server may grow to. One would skip what it takes for its own commits."""
    for server_id in sorted(taken):
        if 0 <= (ordinal := server_id - follower.first_server_id) < MAX_MEMBERS:
            yield UnfitError(
                "ServerIdClash",
                f"{whose} the server_id {server_id}, which {follower.names.member(ordinal)} would have too; "
                f"set spec.replication.serverIdStartIndex to another, such as {_free(taken, server_id)}.",
            )


def _free(taken: Collection[int], clashing: int) -> int:
    start = (clashing // _SUGGESTED_STEP + 1) * _SUGGESTED_STEP % 2**31
    return _free(taken, start) if any(0 <= each - start < MAX_MEMBERS for each in taken) else start


def _raise_first(objections: Iterator[UnfitError]) -> None:
    if objection := next(objections, None):
        raise objection
