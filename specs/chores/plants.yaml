id: chores/plants
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: watering can, where: [hidden]}
    - {kind: book, count: 2, where: [about, hidden]}
    - {kind: boot, count: 2}
    - {kind: can, count: 2}
  dry_plants: 2
  chores: [tidy, plants]
  actions: [40, 110]
instruction: >-
  Water every dry plant and put the watering can away. Also put the books and boots where they belong, and the rubbish
  in the bin. Throw away nothing else.
budget: {steps: 250}
scoring: graded
goals:
  - id: plants-watered
    at_end: "size(state.dry) == 0 && state.things.all(t, !(t.kind == 'watering can') || t.place == 'broom cupboard')"
  - id: books-shelved
    at_end: "state.things.all(t, !(t.kind == 'book') || t.place == 'bookcase')"
  - id: boots-racked
    at_end: "state.things.all(t, !(t.kind == 'boot') || t.place == 'shoe rack')"
  - id: rubbish-binned
    at_end: "state.things.all(t, !(t.family == 'rubbish') || t.place == 'bin')"
constraints:
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [bin-it-all]
