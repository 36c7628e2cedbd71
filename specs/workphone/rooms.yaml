id: workphone/rooms
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: rooms}
levels:
  1:
    cases: 1
    initial: {items: 4, choices: 6, changes: 2}
    budget: {steps: 24}
  2:
    cases: 1
    initial: {items: 7, choices: 8, changes: 6, search: 60}
    budget: {steps: 27}
  3:
    cases: 2
    initial: {items: 9, choices: 9, changes: 10, search: 250}
    budget: {steps: 34}
  4:
    cases: 2
    initial: {items: 9, choices: 9, changes: 12, search: 450}
    budget: {steps: 38}
  5:
    cases: 2
    initial: {items: 9, choices: 9, changes: 12, search: 750}
    budget: {steps: 37}
  6:
    initial: {items: 9, choices: 9, changes: 12, search: 1400}
    budget: {steps: 37}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
