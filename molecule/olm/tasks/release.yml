---
- name: A copy of the checkout has a publisher's settings, and no release yet
  ansible.builtin.shell:
    chdir: "{{ checkout }}"
    executable: bash
    cmd: |
      set -euo pipefail
      rm -rf "$TRIAL"; mkdir -p "$TRIAL"
      git ls-files -z --cached --others --exclude-standard | tar --create --null --files-from=- | tar -xC "$TRIAL"
      cd "$TRIAL"; rm -rf releases catalog/dba-operator
      sed -i -e 's|^REGISTRY = .*|REGISTRY = "{{ registry }}"|' \
        -e 's|^REPOSITORY = .*|REPOSITORY = "https://example.com/dba-operator"|' \
        -e 's|^MAINTAINERS: .*|MAINTAINERS = {"Trial release": "trial@example.com"}|' operator_py/release.py
  environment: {TRIAL: "{{ trial }}"}
  changed_when: true

- name: The servers' images are in the registry
  ansible.builtin.command:
    chdir: "{{ checkout }}"
    cmd: "{{ ansible_playbook_python }} -m localcluster push-stand-ins"
  register: pushed
  changed_when: true

- name: Both are cut, each with a start script of its own
  ansible.builtin.shell:
    chdir: "{{ trial }}"
    cmd: |
      echo "# {{ item }}" >>roles/pods/files/start.sh
      {{ ansible_playbook_python }} -m operator_py.packaging --release={{ item }}
  environment: "{{ images | combine(more) }}"
  vars:
    images: "{{ pushed.stdout | from_json }}"
    more:
      CONTAINER_TOOL: "{{ ansible_playbook_python }} -m localcluster buildah"
      SKOPEO: skopeo --registries-conf={{ lookup('ansible.builtin.env', 'CONTAINERS_REGISTRIES_CONF') | quote }}
      # There is no stand-in for this series, and no server of it is started.
      RELATED_IMAGE_MARIADB_11_4: "{{ images.RELATED_IMAGE_MARIADB_11_8 }}"
  loop: ["{{ old }}", "{{ new }}"]
  changed_when: true

- name: The bundle has no error and no warning
  ansible.builtin.command:
    cmd: operator-sdk bundle validate {{ trial }}/releases/{{ new }} --select-optional {{ item }}
  loop: [suite=operatorframework, name=good-practices]
  register: validation
  failed_when: validation.rc != 0 or 'warning' in validation.stderr | lower
  changed_when: false

- name: The catalog is valid, and says of the bundle what opm would
  ansible.builtin.shell: |
    set -e
    opm validate {{ trial }}/catalog/dba-operator
    opm render --use-http --migrate-level=bundle-object-to-csv-metadata {{ ours.image }}
  vars:
    ours: "{{ lookup('ansible.builtin.file', trial ~ '/catalog/dba-operator/' ~ new ~ '.yaml') | from_yaml }}"
  register: rendered
  failed_when: rendered.rc != 0 or rendered.stdout | from_json != ours
  changed_when: false
