id: clerk/owners
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: owners}
levels:
  1:
    cases: 1
    initial: {items: 12, choices: 6, changes: 1, route: [9, 14]}
    budget: {steps: 20}
  2:
    cases: 2
    initial: {items: 28, choices: 8, changes: 2, route: [17, 22]}
    budget: {steps: 26}
  3:
    cases: 4
    initial: {items: 44, choices: 10, changes: 3, route: [26, 31]}
    budget: {steps: 34}
  4:
    cases: 4
    initial: {items: 56, choices: 12, changes: 3, route: [33, 38]}
    budget: {steps: 40}
  5:
    cases: 3
    initial: {items: 56, choices: 14, changes: 4, route: [39, 43]}
    budget: {steps: 45}
  6:
    initial: {items: 56, choices: 16, changes: 4, route: [43, 44]}
    budget: {steps: 45}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
