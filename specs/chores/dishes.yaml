id: chores/dishes
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: plate, count: 2, marks: [dirty]}
    - {kind: mug, count: 2, marks: [dirty]}
    - {kind: mug, marks: [dirty], where: [hidden]}
    - {kind: bowl, marks: [dirty]}
    - {kind: plate}
    - {kind: book, where: [home]}
    - {kind: ball, where: [home]}
  chores: [dishes, tidy]
  actions: [40, 110]
instruction: >-
  Dirty plates, mugs and bowls have been left all over the home, one of them behind a shut door. Wash them, and put
  all the crockery away in the cupboard. Throw away nothing but rubbish.
budget: {steps: 250}
scoring: graded
goals:
  - id: crockery-washed
    at_end: "state.things.all(t, t.family != 'crockery' || !('dirty' in t.marks))"
  - id: plates-away
    at_end: "state.things.all(t, !(t.kind == 'plate') || t.place == 'cupboard' && size(t.marks) == 0)"
  - id: mugs-away
    at_end: "state.things.all(t, !(t.kind == 'mug') || t.place == 'cupboard' && size(t.marks) == 0)"
  - id: bowls-away
    at_end: "state.things.all(t, !(t.kind == 'bowl') || t.place == 'cupboard' && size(t.marks) == 0)"
constraints:
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [bin-it-all]
