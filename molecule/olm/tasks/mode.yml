---
- name: There is a Subscription in the mode {{ mode.name }}
  kubernetes.core.k8s:
    template: subscription.yaml.j2

- name: The old version runs
  ansible.builtin.import_tasks: approve.yml
  vars: {version: "{{ old }}"}

- name: The bundle's example becomes healthy
  kubernetes.core.k8s:
    namespace: "{{ mode.servers }}"
    src: "{{ checkout }}/examples/mariadb.yaml"
    wait: true
    wait_condition: {type: Healthy}
    wait_sleep: 1
    wait_timeout: 400

# A lock keeps the target from catching up, so the switchover lasts until the lock's session ends.
- name: OLM is told not to upgrade while a primary is being replaced
  ansible.builtin.shell:
    executable: bash
    cmd: |
      set -euo pipefail
      k() { kubectl --namespace={{ mode.servers }} "$@"; }
      sql() { k exec "$1" -- env MYSQL_PWD="$password" mariadb --user=app -e "$2" app; }
      upgradeable() {
        kubectl wait -n {{ mode.home }} operatorcondition/dba-operator.v{{ old }} --timeout=60s \
          --for='jsonpath={.status.conditions[?(@.type=="Upgradeable")].status}'="$1"
      }
      password=$(k get secret shop-app -o jsonpath={.data.password} | base64 -d)
      primary=$(k get mariadb shop -o jsonpath={.status.currentPrimary})
      target=shop-$(((${primary#shop-} + 1) % 3))
      upgradeable True
      sql "$primary" "CREATE TABLE t (id INT PRIMARY KEY); DO SLEEP(1)"
      sql "$target" "LOCK TABLES t READ; DO SLEEP(10)" &
      sql "$primary" "DO SLEEP(1); INSERT INTO t VALUES (1)"
      k annotate mariadb/shop db.example.com/switchover-to="$target"
      upgradeable False
      upgradeable True
      k wait mariadb/shop --for=condition=Healthy --timeout=120s
  changed_when: true

- name: Clients are writing
  ansible.builtin.command:
    chdir: "{{ checkout }}"
    cmd: "{{ ansible_playbook_python }} -m tests.chaos.witness start {{ mode.servers }} MariaDB shop"
  register: before
  changed_when: true

- name: The new version replaces it
  ansible.builtin.import_tasks: approve.yml
  vars: {version: "{{ new }}"}

- name: The old one is gone, and the server shows an update that it has not taken
  ansible.builtin.shell: |
    set -e
    kubectl wait -n {{ mode.home }} csv/dba-operator.v{{ old }} --for=delete --timeout=300s
    kubectl wait -n {{ mode.servers }} mariadb/shop --timeout=120s \
      --for='jsonpath={.status.conditions[?(@.type=="UpToDate")].reason}=UpdatePending'
  changed_when: false

- name: The operator is removed
  ansible.builtin.shell: |
    set -e
    kubectl delete -n {{ mode.home }} subscription/dba-operator csv/dba-operator.v{{ new }} --timeout=120s
    kubectl wait -n {{ mode.home }} pod --selector=app.kubernetes.io/name=dba-operator --for=delete --timeout=120s
  changed_when: true

- name: No write failed or was lost, and the same containers run from the same files
  ansible.builtin.command:
    chdir: "{{ checkout }}"
    cmd: "{{ ansible_playbook_python }} -m tests.chaos.witness check {{ mode.servers }} MariaDB shop"
  register: after
  failed_when: after.rc != 0 or after.stdout != before.stdout
  changed_when: false

- name: The namespaces can be deleted without the operator
  ansible.builtin.command: kubectl delete namespace --selector=molecule=olm --timeout=300s
  changed_when: true
