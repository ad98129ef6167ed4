"""Keeps MariaDB from answering "success" when a client cancels a commit that waits for a replica.

`KILL QUERY` ends the wait, and the commit then succeeds although a failover would lose it. But only the
oldest commit really waits, with all others queued behind it. `KILL SOFT CONNECTION` closes that one's
connection, leaves it waiting, and makes it deaf to any later kill. So the guard does that to a commit which
has waited for half a second, and to any queued session that has been cancelled. All other clients just go on
waiting.

The guard is one statement that never ends. It runs inside the member, and needs neither the operator nor
the connection that started it. So it also guards pods that have the scripts of an earlier release.
"""

import time

from operator_py.engines.member import CANCEL_GUARD_LOCK
from operator_py.engines.session import Session, SqlError

IS_RUNNING = f"IS_USED_LOCK('{CANCEL_GUARD_LOCK}') IS NOT NULL"

_START_SECONDS = 2.0
_STATUS = (
    *("RPL_SEMI_SYNC_MASTER_WAIT_SESSIONS", "RPL_SEMI_SYNC_MASTER_CLIENTS", "RPL_SEMI_SYNC_MASTER_YES_TX"),
    *("BINLOG_BYTES_WRITTEN", "BYTES_SENT"),
)
_COLUMNS = ", ".join(f"SUM(IF(variable_name = '{name}', variable_value, 0))" for name in _STATUS)

# Time is counted in ticks of 0.1 s. `waited` is how long commits have waited with no acknowledgement, and
# `logged - settled` how many bytes they have. A large transaction takes long to send, so it gets one more
# tick for each 200 kB beyond the first MB, provided that a replica is connected and the server has sent data
# in the last 10 s. The first burst does not count, as it may only fill a dead connection's buffer.
_GUARD = f"""
BEGIN NOT ATOMIC
  DECLARE waited, idle, bursts INT DEFAULT 0;
  DECLARE waiting, replicas, acknowledged, logged, sent DOUBLE DEFAULT 0;
  DECLARE last_acknowledged, last_logged, last_sent, settled DOUBLE DEFAULT -1;
  DECLARE CONTINUE HANDLER FOR SQLEXCEPTION, SQLWARNING BEGIN END;
  SET SESSION max_statement_time = 0, sql_log_off = 1, slow_query_log = 0;
  IF GET_LOCK('{CANCEL_GUARD_LOCK}', 0) THEN
    LOOP
      DO SLEEP(0.1);
      IF @@rpl_semi_sync_master_enabled THEN
        SELECT {_COLUMNS} INTO waiting, replicas, acknowledged, logged, sent
        FROM information_schema.global_status WHERE variable_name IN {_STATUS};
        IF acknowledged <> last_acknowledged THEN
          SET waited = 0, idle = 0, bursts = 0, settled = IF(waiting, last_logged, logged);
        ELSEIF waiting AND sent - last_sent > 65536 THEN
          SET waited = waited + 1, idle = 0, bursts = bursts + 1;
        ELSEIF waiting THEN
          SET waited = waited + 1, idle = idle + 1;
        END IF;
        SET last_acknowledged = acknowledged, last_logged = logged, last_sent = sent;
        IF waiting AND waited >= 5 AND NOT (
          replicas AND bursts > 1 AND idle < 100 AND waited < 5 + (logged - settled - 1e6) / 2e5
        ) THEN
          FOR victim IN (
            SELECT id FROM information_schema.processlist
            WHERE (state LIKE 'Waiting for semi-sync ACK%' OR command = 'Killed')
              AND command <> 'Connect' AND user <> 'system user' AND LEFT(user, 4) <> 'dba_'
          ) DO
            KILL SOFT CONNECTION victim.id;
          END FOR;
        END IF;
      ELSE
        SET last_acknowledged = -1;
      END IF;
    END LOOP;
  END IF;
END"""


def start(control: Session, own: Session) -> None:
    """Leaves the guard running in the session `own`, which may then be closed."""
    own.send(_GUARD)
    deadline = time.monotonic() + _START_SECONDS
    while not control.value(f"SELECT {IS_RUNNING}"):
        if time.monotonic() > deadline:
            raise SqlError(0, "the guard against cancelled commits did not start")
        time.sleep(0.01)
