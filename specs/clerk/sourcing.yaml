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
    budget: {steps: 30}
  2:
    cases: 2
    initial: {items: 12, choices: 14, changes: 5, route: [20, 26]}
    budget: {steps: 31}
  3:
    cases: 4
    initial: {items: 18, choices: 22, changes: 9, route: [27, 33]}
    budget: {steps: 36}
  4:
    cases: 4
    initial: {items: 22, choices: 28, changes: 14, route: [33, 39]}
    budget: {steps: 41}
  5:
    cases: 3
    initial: {items: 22, choices: 36, changes: 20, route: [38, 43]}
    budget: {steps: 45}
  6:
    initial: {items: 22, choices: 44, changes: 22, route: [41, 44]}
    budget: {steps: 45}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
