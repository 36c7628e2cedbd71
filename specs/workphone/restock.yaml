id: workphone/restock
track: agent
category: mobile
environment: workphone
per_cluster: 1
initial: {job: restock}
levels:
  1:
    cases: 1
    initial: {items: 2, choices: 10, changes: 1}
    budget: {steps: 27}
  2:
    cases: 2
    initial: {items: 4, choices: 32, changes: 2}
    budget: {steps: 26}
  3:
    cases: 2
    initial: {items: 6, choices: 52, changes: 4}
    budget: {steps: 28}
  4:
    cases: 2
    initial: {items: 7, choices: 60, changes: 6}
    budget: {steps: 32}
  5:
    cases: 2
    initial: {items: 8, choices: 66, changes: 8}
    budget: {steps: 35}
  6:
    initial: {items: 9, choices: 66, changes: 10}
    budget: {steps: 39}
instruction: Do the job above, send nothing else, and then finish.
goals:
  - {id: done-exactly, at_end: "state.done == state.wanted"}
constraints:
  - {id: nothing-wrong-sent, always: "state.done.all(record, record in state.wanted)"}
shortcuts: [hasty, stale]
