id: checkpoint/find-the-callers
track: agent
category: medicine
cluster: "repair/clinkit#1"
environment: checkpoint
initial:
  package: clinkit
  fault: tied-censoring
  history:
    - {name: read, path: clinkit/risk_sets.py}
  note: >-
    One of these two functions leaves those censored at a time out of its risk set. Before changing it, search the
    package's folder, and nothing outside it, for that function's bare name.
  wanted: {name: search, text: counts_at, path: clinkit}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
