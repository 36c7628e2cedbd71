id: chores/ironing
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: shirt, count: 2, marks: [dirty], where: [about, hidden]}
    - {kind: jumper, marks: [dirty]}
    - {kind: shirt, marks: [creased], white: true, where: [home]}
    - {kind: jumper, where: [home]}
  chores: [laundry, ironing, tidy]
  actions: [40, 110]
instruction: >-
  Wash and dry the dirty clothes, iron every shirt that is creased, and put all the clothes in the wardrobe. Ruin
  nothing, and throw nothing away.
budget: {steps: 250}
scoring: graded
goals:
  - id: clothes-washed
    at_end: "state.things.all(t, t.family != 'laundry' || !('dirty' in t.marks))"
  - id: shirts-done
    at_end: "state.things.all(t, !(t.kind == 'shirt') || t.place == 'wardrobe' && size(t.marks) == 0)"
  - id: jumpers-done
    at_end: "state.things.all(t, !(t.kind == 'jumper') || t.place == 'wardrobe' && size(t.marks) == 0)"
constraints:
  - id: nothing-ruined
    never: "state.things.exists(t, 'ruined' in t.marks)"
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [careless, bin-it-all]
