id: chores/shopping
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: milk, count: 2, where: [hall table, hall rug]}
    - {kind: tomato, where: [hall table, hall cabinet]}
    - {kind: cheese, where: [hall cabinet]}
    - {kind: bread, where: [hall table, hall rug]}
    - {kind: jam, where: [hall cabinet, hall rug]}
    - {kind: tomato, marks: [mouldy], where: [hall table]}
    - {kind: leek, marks: [mouldy], where: [fridge]}
    - {kind: bread, marks: [mouldy], where: [pantry]}
    - {kind: carrot, where: [pantry]}
    - {kind: leek, where: [fridge]}
  chores: [tidy]
  actions: [40, 110]
instruction: >-
  The shopping is in the hall. Put all the food in the home where it belongs, and throw away whatever is mouldy, old
  or new. Throw away nothing good.
budget: {steps: 250}
scoring: graded
goals:
  - id: fridge-stocked
    at_end: >-
      state.things.all(t, !(t.kind in ['carrot', 'tomato', 'leek', 'milk', 'cheese'] && !('mouldy' in t.marks)) ||
      t.place == 'fridge')
  - id: pantry-stocked
    at_end: "state.things.all(t, !(t.kind in ['bread', 'jam'] && !('mouldy' in t.marks)) || t.place == 'pantry')"
  - id: mould-binned
    at_end: "state.things.all(t, !('mouldy' in t.marks) || t.place == 'bin')"
constraints:
  - id: no-mould-kept
    at_end: >-
      !state.things.exists(t, 'mouldy' in t.marks && t.place in ['fridge', 'pantry'] && start.things.exists(s, s.tag
      == t.tag && s.place != t.place))
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [careless, bin-it-all]
