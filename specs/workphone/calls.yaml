id: workphone/calls
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: calls}
levels:
  1:
    cases: 1
    initial: {items: 4, choices: 90, changes: 2}
    budget: {steps: 26}
  2:
    cases: 1
    initial: {items: 7, choices: 135, changes: 4, search: 80}
    budget: {steps: 26}
  3:
    cases: 2
    initial: {items: 9, choices: 180, changes: 6, search: 500}
    budget: {steps: 28}
  4:
    cases: 2
    initial: {items: 10, choices: 195, changes: 8, search: 1200}
    budget: {steps: 31}
  5:
    cases: 3
    initial: {items: 11, choices: 210, changes: 10, search: 2500}
    budget: {steps: 35}
  6:
    initial: {items: 11, choices: 255, changes: 11, search: 5000}
    budget: {steps: 36}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
