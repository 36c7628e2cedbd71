id: clerk/invoices
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: invoices}
levels:
  1:
    cases: 1
    initial: {items: 2, choices: 16, changes: 2, route: [1, 22]}
    budget: {steps: 28}
  2:
    cases: 2
    initial: {items: 4, choices: 50, changes: 3, route: [26, 31]}
    budget: {steps: 34}
  3:
    cases: 4
    initial: {items: 5, choices: 84, changes: 4, route: [34, 38]}
    budget: {steps: 40}
  4:
    cases: 4
    initial: {items: 6, choices: 104, changes: 3, route: [38, 41]}
    budget: {steps: 43}
  5:
    cases: 4
    initial: {items: 7, choices: 120, changes: 3, route: [41, 44]}
    budget: {steps: 45}
  6:
    initial: {items: 8, choices: 128, changes: 3, route: [46, 49]}
    budget: {steps: 50}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
