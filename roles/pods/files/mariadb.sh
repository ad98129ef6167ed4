#!/bin/bash
# What the other scripts need to know of MariaDB.
# shellcheck disable=SC2034,SC2154 # the variables are shared with them

readonly server=mariadbd client=mariadb time_zone_tool=mariadb-tzinfo-to-sql
readonly client_tls=(--ssl --disable-ssl-verify-server-cert)
readonly close_for_writes="SET GLOBAL read_only = 1" semi_sync=rpl_semi_sync_master_enabled
readonly replication_privileges="REPLICATION SLAVE"
readonly backup_privileges="REPLICATION SLAVE, RELOAD, BINLOG MONITOR, SLAVE MONITOR"
readonly metrics_privileges="BINLOG MONITOR, SLAVE MONITOR"
readonly local_privileges="PROCESS, SUPER, READ_ONLY ADMIN, RELOAD, LOCK TABLES, BINLOG MONITOR, SLAVE MONITOR"
readonly password_policy="PASSWORD EXPIRE NEVER"
# MariaDB logs a warning for each client that leaves without giving a name. This is the first packet of a login
# that has a name and asks for no method that the server knows, so no password is ever tried.
printf -v filler '\\x00%.0s' {1..23}
readonly probe_reply='\x30\x00\x00\x01\x00\x82\x08\x00\x00\x00\x00\x01\x2d'$filler'dba_probe\x00\x00none\x00'

initialise() {
  {
    printf '%s\n' "DELETE FROM mysql.global_priv WHERE user <> 'mariadb.sys';" "DELETE FROM mysql.proxies_priv;"
    write_time_zones
  } >/tmp/initial.sql
  mariadb-install-db --defaults-file="$1" --datadir="$2" --extra-file=/tmp/initial.sql "${@:3}" \
    --auth-root-authentication-method=normal --skip-test-db --skip-name-resolve --skip-log-bin >/dev/null
}

# In the replica's role, crash recovery drops commits that nobody acknowledged, so a former primary can rejoin
# without a copy. It refuses to start where DDL follows such a commit; so a second attempt keeps them all.
serve() {
  if is_lone; then
    exec "$server" "$@"
  elif [[ -e /tmp/recovering ]]; then
    exec "$server" "$@" --read-only
  else
    touch /tmp/recovering
    exec "$server" "$@" --read-only --init-rpl-role=SLAVE
  fi
}

# On a server that nobody can reach, so that no member serves or gives a copy while it is half upgraded.
upgrade_system_tables() {
  local socket=$run/upgrade.sock
  local login=(--no-defaults --socket="$socket" --user=dba_operator "${client_tls[@]}")
  local -x MYSQL_PWD
  MYSQL_PWD=$(<"$accounts/operator-password")
  serve "$@" --socket="$socket" --skip-networking --event-scheduler=OFF &
  until "$client" "${login[@]}" -e "DO 1" 2>/dev/null; do
    kill -0 $! || return
    pause 0.2
  done
  rm -f /tmp/recovering
  mariadb-upgrade "${login[@]}" --force --silent --skip-write-binlog --tmpdir=/tmp >&2 && kill $! && wait $!
}

# By the name, as a CA that the owner brings also vouches for others.
readonly copy_tls=cafile=/etc/dba/tls/ca.crt,cert=/etc/dba/tls/tls.crt,key=/etc/dba/tls/tls.key,verify=1,\
commonname=${DBA_PRIMARY_HOST:-}
readonly copy_keepalive=keepalive,keepidle=10,keepintvl=5,keepcnt=4

# Runs beside the server, and sends a copy to whoever has this server's certificate.
attend() {
  local family=ip4
  [[ $POD_IP != *:* ]] || family=ip6
  until [[ -S $run/mysqld.sock ]] && sql 3 "DO 1" 2>/dev/null; do pause 0.5; done
  rm -f /tmp/recovering
  export -f send_copy
  export run volume
  trap 'kill $!; exit' TERM
  while true; do
    socat -b 131072 "OPENSSL-LISTEN:$DBA_COPY_PORT,pf=$family,fork,reuseaddr,$copy_keepalive,$copy_tls" \
      EXEC:"bash -c send_copy" &
    echo $! >"$run/listener.pid"
    wait $! || pause 0.2
  done
}

# Copies under way are processes of their own, and go on.
reload_certificates() {
  sql 30 "FLUSH LOCAL SSL" && { kill "$(<"$run/listener.pid")" || true; }
}

# The request is one line: `copy`, or `backup` and for an incremental one the LSN to start from. The end of a stream
# says nothing about success, so a backup is followed by 16 KiB of text: the exit status and the tool's own notes.
send_copy() {
  local request lsn status=0 notes=$volume/tmp/sending.$$
  read -r -t 30 request lsn && [[ $lsn != *[^0-9]* ]] && mkdir "$notes" || return
  mariadb-backup --defaults-file="$run/local.cnf" --ssl --disable-ssl-verify-server-cert --backup --stream=xbstream \
    --target-dir="$volume/tmp" --extra-lsndir="$notes" ${lsn:+--incremental-lsn="$lsn"} 2>"$notes/log" || status=$?
  ((status == 0)) || echo "dba: Sending a copy failed: $(tail -n 3 "$notes/log")" >&2
  if [[ $request == backup ]]; then
    {
      echo "dba_status = $status"
      if ((status)); then tail -n 3 "$notes/log"; else cat "$notes"/*_checkpoints "$notes"/*_info; fi
      printf '%16384s' ''
    } | head -c 16384
  fi
  rm -rf "$notes"
}

# The file that names the position is sent last, so a copy that was cut short has none.
copy_from() {
  mkdir "$copy" &&
    socat "OPENSSL:$1:$DBA_COPY_PORT,connect-timeout=10,$copy_keepalive,$copy_tls" STDIO,ignoreeof <<<copy |
    mbstream -x -C "$copy" &&
    { compgen -G "$copy/*_binlog_info" || ! echo "The copy is incomplete; the donor's log says why"; } &&
    mariadb-backup --no-defaults --prepare --use-memory=32M --target-dir="$copy" &&
    set_position "$1" "$(cut -s -f3 "$copy"/*_binlog_info)"
}

# A copy has no binlog, and so would not know which transactions it holds. A server that nobody can reach writes the
# first one.
set_position() {
  local position=$2 socket=$run/copy.sock donors_state
  donors_state=$(MYSQL_PWD=$(<"$accounts/replication-password") "$client" --no-defaults --host="$1" \
    --port="$DBA_RESERVED_PORT" --user=dba_replication --ssl-ca=/etc/dba/tls/ca.crt --ssl-verify-server-cert \
    --connect-timeout=10 -sNe "SELECT @@gtid_binlog_state") || return
  "$server" --defaults-file="$run/my.cnf" --datadir="$copy" --socket="$socket" --pid-file="$run/copy.pid" \
    --skip-networking --skip-grant-tables --innodb-buffer-pool-size=32M &
  until [[ -S $socket ]]; do
    kill -0 $! || return
    pause 0.1
  done
  "$client" --no-defaults --socket="$socket" --skip-ssl -e "SET GLOBAL gtid_slave_pos = '$position';
    SET GLOBAL gtid_binlog_state = '$(state_at "$position" "$donors_state")'; SHUTDOWN" && wait $!
}

# From a position (the last GTID of each domain) and a later state (the last of each domain and server), the state
# at that position. A server that has written since is left out: replication will bring its later transactions.
state_at() {
  local last earlier state=()
  for last in ${1//,/ }; do
    for earlier in ${2//,/ }; do
      if [[ ${earlier%%-*} == "${last%%-*}" && ${earlier%-*} != "${last%-*}" ]] && ((${earlier##*-} < ${last##*-})); then
        state+=("$earlier")
      fi
    done
    state+=("$last")
  done
  (IFS=,; echo "${state[*]}")
}
