"""One function per fault. Where the server should survive it, writes must resume before it is repaired."""

from functools import partial

from tests.chaos import gates
from tests.chaos.faults import control, network, processes, scaling, volumes

COMMON = (
    *(processes.switchover, processes.primary_killed, processes.primary_frozen),
    *(network.node_partitioned, network.node_lost, network.node_lost_with_leader),
)
"""Drawn more often than the rest, so that their medians mean something."""

_OTHERS = (
    *(processes.primary_evicted, processes.replica_killed, processes.quick_restart),
    *(processes.two_killed, processes.all_killed, processes.two_failovers_in_a_row),
    *(network.cut_from_operator, network.cut_from_replicas, network.fenced_primary_evicted),
    *(network.killed_while_ddl_waits, network.only_in_one_relay_log),
    *(volumes.primarys_volume_lost, volumes.disk_full, volumes.disk_hung),
    *(volumes.donor_killed, volumes.rebuilt_without_room),
    *(scaling.scaled_to_seven_and_to_one, scaling.killed_while_scaling),
    *(control.operator_down, control.killed_while_api_is_down, control.paused_leader_wakes),
)

FAULTS = {fault.__name__: fault for fault in (*COMMON, *_OTHERS)} | {
    f"operator_killed_before_{step}": partial(control.operator_killed, step=step) for step in gates.STEPS
}
