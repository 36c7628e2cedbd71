id: checkpoint/retry-an-edit
track: agent
category: physical-sciences
cluster: "repair/skyward#1"
environment: checkpoint
initial:
  package: skyward
  fault: february
  history:
    - {name: search, text: month}
    - {name: edit, path: clock.py, old: "month < 2", new: "month <= 2"}
  note: >-
    February must count as the end of the year before. Make that same edit again, changing only what made it fail.
  wanted: {name: edit, path: skyward/clock.py, old: "month < 2", new: "month <= 2"}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
