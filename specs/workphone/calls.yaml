id: workphone/calls
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: calls}
levels:
  1:
    cases: 1
    initial: {items: 5, choices: 90, changes: 2}
    budget: {steps: 24}
  2:
    cases: 1
    initial: {items: 8, choices: 165, changes: 5, search: 200}
    budget: {steps: 26}
  3:
    cases: 2
    initial: {items: 10, choices: 195, changes: 8, search: 1200}
    budget: {steps: 30}
  4:
    cases: 2
    initial: {items: 11, choices: 210, changes: 10, search: 2500}
    budget: {steps: 34}
  5:
    cases: 3
    initial: {items: 11, choices: 255, changes: 11, search: 5000}
    budget: {steps: 35}
  6:
    initial: {items: 11, choices: 315, changes: 11, search: 10000}
    budget: {steps: 35}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
