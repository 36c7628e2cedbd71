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
    budget: {steps: 30}
  2:
    cases: 1
    initial: {items: 3, choices: 10, changes: 3, route: [22, 28]}
    budget: {steps: 31}
  3:
    cases: 2
    initial: {items: 4, choices: 14, changes: 4, route: [30, 35]}
    budget: {steps: 37}
  4:
    cases: 3
    initial: {items: 5, choices: 16, changes: 5, route: [36, 40]}
    budget: {steps: 42}
  5:
    cases: 2
    initial: {items: 5, choices: 16, changes: 6, route: [40, 43], search: 230}
    budget: {steps: 45}
  6:
    initial: {items: 6, choices: 16, changes: 6, route: [42, 44]}
    budget: {steps: 45}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
