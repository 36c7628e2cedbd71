id: clerk/travel
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: travel}
levels:
  1:
    cases: 2
    initial: {items: 1, choices: 24, changes: 3}
    budget: {steps: 28}
  2:
    cases: 2
    initial: {items: 3, choices: 64, changes: 6, search: 200}
    budget: {steps: 24}
  3:
    cases: 4
    initial: {items: 4, choices: 108, changes: 10, search: 800}
    budget: {steps: 22}
  4:
    cases: 3
    initial: {items: 5, choices: 132, changes: 14, search: 1500}
    budget: {steps: 21}
  5:
    cases: 4
    initial: {items: 6, choices: 144, changes: 18, search: 2200}
    budget: {steps: 21}
  6:
    initial: {items: 7, choices: 144, changes: 24, search: 3000}
    budget: {steps: 20}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
