id: chores/breakfast
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: plate, count: 2, marks: [dirty], where: [counter, sofa, desk, bed, hall table]}
    - {kind: mug, marks: [dirty], where: [dining table]}
    - {kind: mug, where: [sideboard, dresser]}
    - {kind: bread, marks: [mouldy], where: [pantry]}
    - {kind: bread, where: [hall table, hall cabinet]}
    - {kind: cheese, where: [fridge]}
    - {kind: cheese, marks: [mouldy], where: [fridge]}
    - {kind: jam, where: [hidden]}
  chores: [dishes, breakfast]
  actions: [40, 110]
instruction: >-
  Lay the dining table for breakfast: two clean plates, two clean mugs, and bread, jam, milk and cheese. Leave nothing
  dirty or mouldy on it, and throw away nothing good.
budget: {steps: 250}
scoring: graded
goals:
  - id: table-laid
    at_end: >-
      cel.bind(laid, state.things.filter(t, t.kind == 'plate' && t.place == 'dining table'), size(laid) >= 2 &&
      laid.all(t, size(t.marks) == 0)) && cel.bind(laid, state.things.filter(t, t.kind == 'mug' && t.place ==
      'dining table'), size(laid) >= 2 && laid.all(t, size(t.marks) == 0))
  - id: food-out
    at_end: >-
      ['bread', 'jam', 'milk', 'cheese'].all(kind, state.things.exists(t, t.kind == kind && t.place ==
      'dining table'))
constraints:
  - id: nothing-foul-served
    at_end: "!state.things.exists(t, t.place == 'dining table' && ('dirty' in t.marks || 'mouldy' in t.marks))"
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [careless, bin-it-all]
