---
checkout: "{{ (playbook_dir ~ '/../..') | realpath }}"
trial: "{{ molecule_ephemeral_directory }}/checkout"
# Above any real version, so that no image of these is mistaken for one.
old: 900.0.0
new: 900.1.0
registry: "{{ lookup('ansible.builtin.env', 'LOCAL_REGISTRY') }}"
modes:
  - {name: AllNamespaces, home: molecule-olm-all, servers: molecule-olm-tenant, group: {}}
  - {name: OwnNamespace, home: molecule-olm-own, servers: molecule-olm-own, group: {targetNamespaces: [molecule-olm-own]}}
