"""What happens to a migration's source, and to the way there."""

from operator_py.api.names import FORCED, PROMOTE_ANNOTATION
from tests.topology.simulation.migration.outside import SOURCE_ROWS


def name_a_wrong_host(world, loop, node, until):
    host = f"wrong-{len(world.hosts)}"
    world.hosts[host], world.mistake = _wrong_server(world), (host, until)


def repoint_the_service(world, loop, node, until):
    """For the members alone, as a name may resolve differently for them, or for the operator too."""
    detour = (_wrong_server(world), until)
    world.detours = dict.fromkeys(world.random.choice([["members"], ["members", "operator"]]), detour)
    if world.random.random() < 0.7:
        break_the_connection(world, loop, node, until)


def break_the_connection(world, loop, node, until):
    for channel in world.channels():
        channel.boot = None


def rotate_the_binlog(world, loop, node, until):
    for channel in world.channels():
        channel.last_log += channel.boot is not None


def restart_the_source(world, loop, node, until):
    world.source.boot, world.source.down = world.source.boot + 1, until


def move_the_source(world, loop, node, until):
    world.host = f"moved-{len(world.hosts)}"
    world.hosts[world.host] = world.source


def promote_the_sources_replica(world, loop, node, until):
    """Behind the same name or another. The old one is gone, or lives on without writes."""
    old = world.source
    world.source = world.outsider(binlog=old.binlog)
    world.source.is_read_only, old.is_read_only = old.is_read_only, True
    if world.random.random() < 0.5:
        old.boot, old.down = old.boot + 1, float("inf")
    if world.random.random() < 0.5:
        move_the_source(world, loop, node, until)
    world.hosts[world.host] = world.source


def change_the_sources_password(world, loop, node, until):
    world.password = str(world.now)


def ask_for_cut_over(world, loop, node, until):
    """Some owners forget to make the source read-only."""
    if world.settings.migration and PROMOTE_ANNOTATION not in world.annotations:
        world.annotations[PROMOTE_ANNOTATION] = "true"
        world.source.is_read_only |= world.random.random() < 0.8


def force_cut_over(world, loop, node, until):
    if world.settings.migration and world.random.random() < 0.3:
        world.annotations[PROMOTE_ANNOTATION] = FORCED


def _wrong_server(world):
    """An unrelated server; one with the source's `server_id` and so its GTIDs; or an old backup of it."""
    source, random = world.source, world.random
    held = min(
        sum(commit.row > SOURCE_ROWS for commit in server.binlog[: len(server.binlog) - server.waiters])
        for server in (node.server for node in world.nodes.values())
        if server.volume or server.ordinal == 0
    )
    # Only the server that was last checked is known by its binlog.
    known = world.record.source.server if world.record.source else world.hosts["old"].id
    traits = random.choice(
        [
            {"domain": 5, "commits": 4},
            {"server_id": known, "commits": len(source.binlog) + 50},
            {"binlog": source.binlog[: max(held, world.copied) - 1], "commits": random.choice([0, 4])},
        ]
    )
    server = world.outsider(is_wrong=True, **traits)
    server.is_read_only = True
    return server


WRONG = (name_a_wrong_host, repoint_the_service)
LEGITIMATE = (
    break_the_connection,
    rotate_the_binlog,
    restart_the_source,
    move_the_source,
    promote_the_sources_replica,
    change_the_sources_password,
)
REQUESTS = (ask_for_cut_over, force_cut_over)
