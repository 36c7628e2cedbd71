id: workphone/cover
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: cover}
levels:
  1:
    cases: 1
    initial: {items: 2, choices: 6, changes: 2, route: [1, 22]}
    budget: {steps: 28}
  2:
    cases: 1
    initial: {items: 4, choices: 12, changes: 3, route: [26, 30]}
    budget: {steps: 33}
  3:
    cases: 2
    initial: {items: 5, choices: 16, changes: 4, route: [35, 38]}
    budget: {steps: 40}
  4:
    cases: 3
    initial: {items: 5, choices: 16, changes: 5, route: [39, 42]}
    budget: {steps: 43}
  5:
    cases: 2
    initial: {items: 6, choices: 16, changes: 7, route: [40, 44]}
    budget: {steps: 45}
  6:
    initial: {items: 6, choices: 16, changes: 8, route: [45, 49]}
    budget: {steps: 50}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
