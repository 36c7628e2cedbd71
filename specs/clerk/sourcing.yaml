id: clerk/sourcing
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: sourcing}
levels:
  1:
    cases: 2
    initial: {items: 6, choices: 8, changes: 2, route: [12, 20]}
    budget: {steps: 28}
  2:
    cases: 2
    initial: {items: 16, choices: 18, changes: 7, route: [24, 30]}
    budget: {steps: 33}
  3:
    cases: 4
    initial: {items: 22, choices: 28, changes: 14, route: [32, 37]}
    budget: {steps: 39}
  4:
    cases: 4
    initial: {items: 22, choices: 36, changes: 18, route: [37, 41]}
    budget: {steps: 43}
  5:
    cases: 3
    initial: {items: 22, choices: 44, changes: 22, route: [41, 44]}
    budget: {steps: 45}
  6:
    initial: {items: 22, choices: 50, changes: 22, route: [46, 49]}
    budget: {steps: 50}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
