"""Carries out a migration's steps on a member."""

from contextlib import closing
from typing import assert_never

from operator_py.api.settings import Settings
from operator_py.engines import ENGINES, accounts, member
from operator_py.engines.access import Access
from operator_py.engines.migration import CHANNELS
from operator_py.engines.migration.channel import side_domain
from operator_py.engines.session import Session, SqlError
from operator_py.topology import steps

_PAUSE = "DO SLEEP(0.3)"
"""So that a fault which lasts is not seen to come and go."""


def carry_out(
    step: steps.MigrationStep, session: Session, access: Access, address: str, settings: Settings
) -> None:
    engine, channel = ENGINES[access.names.kind], CHANNELS[access.names.kind]
    match step:
        case steps.OpenForCopy():
            with channel.apart(session, settings.identity):
                engine.open_for_writes(session)
        case steps.AdmitReaders():
            # Not in the control session, which these commits could hold up for good.
            with (
                channel.letting_accounts_change(session),
                channel.apart(session, settings.identity),
                closing(access.log_in(step.member, address)) as writer,
            ):
                accounts.apply(engine, writer, access.accounts)
        case steps.FollowSource():
            try:
                channel.follow(session, step.endpoint)
            except SqlError as error:
                raise error.without([step.endpoint.password]) from None
            # On MariaDB, root's FLUSH takes a GTID even on a read-only server.
            channel.write_in(session, side_domain(settings.identity))
            session.run(_PAUSE)
        case steps.ApplyFeed():
            channel.apply_until(session, step.until)
            session.run(_PAUSE)
        case steps.DropFeed():
            channel.write_in(session, settings.gtid_domain_id or 0)
            member.close_client_sessions(engine, session)  # each keeps the domain that it began with
            channel.drop(session)
        case _:
            assert_never(step)
