id: clerk/travel
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: travel}
levels:
  1:
    cases: 2
    initial: {items: 2, choices: 36, changes: 3}
    budget: {steps: 26}
  2:
    cases: 2
    initial: {items: 4, choices: 96, changes: 8, search: 600}
    budget: {steps: 23}
  3:
    cases: 4
    initial: {items: 5, choices: 132, changes: 14, search: 1800}
    budget: {steps: 21}
  4:
    cases: 3
    initial: {items: 6, choices: 148, changes: 18, search: 3000}
    budget: {steps: 21}
  5:
    cases: 4
    initial: {items: 7, choices: 164, changes: 22, search: 4800}
    budget: {steps: 20}
  6:
    initial: {items: 8, choices: 176, changes: 26, search: 7000}
    budget: {steps: 20}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
