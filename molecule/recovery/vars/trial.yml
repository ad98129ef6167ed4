---
kind: "{{ lookup('ansible.builtin.env', 'KIND', default='MySQL') }}"
store: molecule-store
home: molecule-before
refuge: molecule-after
notes: "{{ molecule_ephemeral_directory }}/notes.json"
checkout: "{{ playbook_dir }}/../.."
witness: ["{{ ansible_playbook_python }}", -m, tests.chaos.recovery]
