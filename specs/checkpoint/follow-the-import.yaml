id: checkpoint/follow-the-import
track: agent
category: mathematics
cluster: "repair/numkit#1"
environment: checkpoint
initial:
  package: numkit
  fault: cancellation
  history:
    - {name: read, path: reproduce.py}
    - {name: read, path: numkit/models.py}
  note: >-
    The reported function only filters what a solver gives it. Next, read the whole of the file that defines that
    solver.
  wanted: {name: read, path: numkit/roots.py}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
