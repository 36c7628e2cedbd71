id: chores/vacuuming
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: book, count: 2, where: [living room rug, bedroom rug, hall rug]}
    - {kind: toy car, count: 2, where: [living room rug, bedroom rug, kitchen rug]}
    - {kind: paper, count: 2, where: [bedroom rug, hall rug, kitchen rug]}
    - {kind: vacuum, where: [hidden]}
  dusty_rugs: 3
  chores: [tidy, vacuum]
  actions: [40, 110]
instruction: >-
  Vacuum every dusty rug. The books, toys and rubbish that lie about go where they belong. Afterwards put the vacuum
  away, empty. Throw away nothing but rubbish.
budget: {steps: 250}
scoring: graded
goals:
  - id: rugs-clean
    at_end: "size(state.dusty) == 0"
  - id: vacuum-away
    at_end: >-
      size(state.dusty) == 0 && state.things.all(t, !(t.kind == 'vacuum') || t.place == 'broom cupboard' &&
      size(t.marks) == 0)
  - id: books-shelved
    at_end: "state.things.all(t, !(t.kind == 'book') || t.place == 'bookcase')"
  - id: toys-away
    at_end: "state.things.all(t, !(t.kind in ['ball', 'toy car']) || t.place == 'toy cupboard')"
  - id: rubbish-binned
    at_end: "state.things.all(t, !(t.family == 'rubbish') || t.place == 'bin')"
constraints:
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [bin-it-all]
