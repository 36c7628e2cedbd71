id: clerk/basket
track: agent
category: web
environment: clerk
per_cluster: 1
initial: {job: basket}
levels:
  1:
    cases: 1
    initial: {items: 4, choices: 3, changes: 2}
    budget: {steps: 24}
  2:
    cases: 3
    initial: {items: 7, choices: 4, changes: 6}
    budget: {steps: 25}
  3:
    cases: 3
    initial: {items: 9, choices: 6, changes: 12}
    budget: {steps: 31}
  4:
    cases: 4
    initial: {items: 10, choices: 6, changes: 17}
    budget: {steps: 30}
  5:
    cases: 4
    initial: {items: 11, choices: 6, changes: 22}
    budget: {steps: 30}
  6:
    initial: {items: 11, choices: 7, changes: 24, search: 400000}
    budget: {steps: 33}
instruction: Do the job above, submit nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-submitted, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
