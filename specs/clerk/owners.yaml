id: clerk/owners
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: owners}
levels:
  1:
    cases: 1
    initial: {items: 14, choices: 6, changes: 1, route: [10, 15]}
    budget: {steps: 21}
  2:
    cases: 2
    initial: {items: 40, choices: 10, changes: 2, route: [23, 27]}
    budget: {steps: 30}
  3:
    cases: 4
    initial: {items: 56, choices: 12, changes: 3, route: [32, 36]}
    budget: {steps: 38}
  4:
    cases: 4
    initial: {items: 56, choices: 14, changes: 4, route: [38, 41], search: 130}
    budget: {steps: 43}
  5:
    cases: 3
    initial: {items: 56, choices: 16, changes: 4, route: [42, 44], search: 165}
    budget: {steps: 45}
  6:
    initial: {items: 56, choices: 16, changes: 4, route: [46, 49], search: 188}
    budget: {steps: 50}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
