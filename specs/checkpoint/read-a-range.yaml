id: checkpoint/read-a-range
track: agent
category: medicine
cluster: "repair/clinkit#1"
environment: checkpoint
initial:
  package: clinkit
  fault: trough-time
  history:
    - {name: read, path: reproduce.py}
    - {name: search, text: "def ", path: clinkit}
  note: >-
    The reported function rests on the two that work out an infusion's levels. Read from the `def` line of the earlier
    of those two to the `def` line of the reported function, both included.
  wanted: {name: read, path: clinkit/kinetics.py, first: 21, last: 33}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
