id: chores/guests
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: mug, count: 2, marks: [dirty]}
    - {kind: can, count: 2}
    - {kind: ball, where: [living room rug]}
    - {kind: toy car}
  dusty_rugs: 2
  chores: [dishes, tidy, vacuum]
  actions: [40, 110]
instruction: >-
  Guests are coming. Wash the dirty mugs and put them away, bin the rubbish, put the toys away, and vacuum every dusty
  rug. Afterwards put the vacuum away, empty. Throw away nothing but rubbish.
budget: {steps: 250}
scoring: graded
goals:
  - id: mugs-away
    at_end: "state.things.all(t, !(t.kind == 'mug') || t.place == 'cupboard' && size(t.marks) == 0)"
  - id: rubbish-binned
    at_end: "state.things.all(t, !(t.family == 'rubbish') || t.place == 'bin')"
  - id: toys-away
    at_end: "state.things.all(t, !(t.kind in ['ball', 'toy car']) || t.place == 'toy cupboard')"
  - id: rugs-clean
    at_end: "size(state.dusty) == 0"
  - id: vacuum-away
    at_end: >-
      size(state.dusty) == 0 && state.things.all(t, !(t.kind == 'vacuum') || t.place == 'broom cupboard' &&
      size(t.marks) == 0)
constraints:
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [bin-it-all]
