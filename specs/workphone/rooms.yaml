id: workphone/rooms
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: rooms}
levels:
  1:
    cases: 1
    initial: {items: 3, choices: 6, changes: 2}
    budget: {steps: 26}
  2:
    cases: 1
    initial: {items: 6, choices: 8, changes: 5, search: 30}
    budget: {steps: 28}
  3:
    cases: 2
    initial: {items: 8, choices: 9, changes: 8, search: 100}
    budget: {steps: 31}
  4:
    cases: 2
    initial: {items: 9, choices: 9, changes: 10, search: 300}
    budget: {steps: 34}
  5:
    cases: 2
    initial: {items: 9, choices: 9, changes: 12, search: 600}
    budget: {steps: 38}
  6:
    initial: {items: 9, choices: 9, changes: 12, search: 800}
    budget: {steps: 37}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
