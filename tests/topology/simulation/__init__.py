"""A simulated server for the real `decide`, `report` and `Pacing` to look after.

`server` is one member and `engines` its quirks, `world` the pods, network and clients around the members,
`loop` the operator, `faults` what goes wrong, `invariants` what must hold, and `scenario` one seeded run.
`migration` adds a source to follow, and servers that are not that source.
A new step needs a case in `loop` and a method on `Server`; a new fault, a function in `faults`.
"""
