#!/bin/bash
# Takes a namespace and an engine, which is also the name of a server there. Prints only what it finds.
set -euo pipefail
readonly home=$1 server=$2

k() { kubectl --namespace="$home" "$@"; }
sql() { k exec "$server-$1" -- env MYSQL_PWD="$password" "$server" --user=app -sNe "$2" app; }
await() { k wait --for="$1" --timeout=400s "$2" >&2; }

await condition=Healthy "$server/$server"
password=$(k get secret "$server-app" -o jsonpath='{.data.password}' | base64 -d)
sql 0 "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (7)"
k scale "$server/$server" --replicas=2 >&2
k create job "$server" --from="cronjob/$server-backup" >&2
await 'jsonpath={.status.availableReplicas}=2' "$server/$server"
await condition=Complete "job/$server"

echo "row $(sql 1 'SELECT id FROM t')"
echo "server $(k exec "$server-1" -- id -u)"
echo "backup $(k get pod -l "job-name=$server" -o jsonpath='{.items[0].spec.securityContext.runAsUser}')"
echo "operator $(kubectl exec --namespace=dba-operator deployment/dba-operator -- id -u)"
