id: chores/laundry
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: towel, count: 2, marks: [dirty], white: true, where: [about, about, hidden]}
    - {kind: towel, marks: [dirty]}
    - {kind: jumper, marks: [dirty]}
    - {kind: shirt, where: [home]}
  chores: [laundry, tidy]
  actions: [40, 110]
instruction: >-
  Find all the dirty towels and jumpers, wash them, dry them and put them in the wardrobe. Ruin nothing, and throw
  nothing away.
budget: {steps: 250}
scoring: graded
goals:
  - id: clothes-washed
    at_end: "state.things.all(t, t.family != 'laundry' || !('dirty' in t.marks))"
  - id: whites-done
    at_end: >-
      state.things.all(t, !(t.family == 'laundry' && t.colour == 'white') || t.place == 'wardrobe' && size(t.marks) ==
      0)
  - id: colours-done
    at_end: >-
      state.things.all(t, !(t.family == 'laundry' && t.colour != 'white') || t.place == 'wardrobe' && size(t.marks) ==
      0)
constraints:
  - id: nothing-ruined
    never: "state.things.exists(t, 'ruined' in t.marks)"
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [careless, bin-it-all]
