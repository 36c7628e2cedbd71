id: chores/tidying
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: book, count: 2}
    - {kind: book, where: [hidden]}
    - {kind: ball}
    - {kind: toy car, count: 2, where: [about, hidden]}
    - {kind: boot, count: 2, where: [about, hidden]}
    - {kind: can}
    - {kind: paper, count: 2}
  chores: [tidy]
  actions: [40, 110]
instruction: >-
  Tidy the whole home: every book, toy and boot goes where it belongs, and all the rubbish in the bin. Some things
  have been mislaid behind shut doors. Throw away nothing else.
budget: {steps: 250}
scoring: graded
goals:
  - id: books-shelved
    at_end: "state.things.all(t, !(t.kind == 'book') || t.place == 'bookcase')"
  - id: toys-away
    at_end: "state.things.all(t, !(t.kind in ['ball', 'toy car']) || t.place == 'toy cupboard')"
  - id: boots-racked
    at_end: "state.things.all(t, !(t.kind == 'boot') || t.place == 'shoe rack')"
  - id: rubbish-binned
    at_end: "state.things.all(t, !(t.family == 'rubbish') || t.place == 'bin')"
constraints:
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [bin-it-all]
