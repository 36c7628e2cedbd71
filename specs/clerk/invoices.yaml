id: clerk/invoices
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: invoices}
levels:
  1:
    cases: 1
    initial: {items: 2, choices: 14, changes: 2, route: [1, 22]}
    budget: {steps: 30}
  2:
    cases: 2
    initial: {items: 3, choices: 36, changes: 3, route: [22, 27]}
    budget: {steps: 31}
  3:
    cases: 4
    initial: {items: 4, choices: 60, changes: 3, route: [27, 33]}
    budget: {steps: 36}
  4:
    cases: 4
    initial: {items: 5, choices: 80, changes: 4, route: [34, 40]}
    budget: {steps: 42}
  5:
    cases: 4
    initial: {items: 6, choices: 100, changes: 3, route: [39, 43]}
    budget: {steps: 45}
  6:
    initial: {items: 7, choices: 112, changes: 3, route: [42, 44]}
    budget: {steps: 45}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
