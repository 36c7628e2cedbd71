id: chores/dinner
track: agent
category: planning
environment: chores
cases: 3
initial:
  things:
    - {kind: carrot, count: 2, marks: [dirty], where: [fridge, pantry]}
    - {kind: carrot, marks: [mouldy], where: [fridge, pantry]}
    - {kind: leek, marks: [dirty], where: [hall table, hall cabinet]}
    - {kind: leek, where: [fridge]}
    - {kind: tomato, count: 2, where: [fridge]}
    - {kind: bowl, count: 2, where: [cupboard, sideboard]}
    - {kind: bowl, marks: [dirty], where: [cupboard, sideboard]}
    - {kind: knife, where: [hidden]}
  chores: [soup]
  actions: [40, 110]
instruction: >-
  Make soup from all the carrots and leeks in the home that are not mouldy, rinsed, and from nothing else. Serve it in
  two clean bowls on the dining table. Leave the cooker off, and throw away nothing good.
budget: {steps: 250}
scoring: graded
goals:
  - id: right-vegetables
    at_end: "state.things.all(t, (t.place == 'pot') == (t.kind in ['carrot', 'leek'] && !('mouldy' in t.marks)))"
  - id: soup-cooked
    at_end: "state.things.exists(t, t.kind == 'pot' && 'soup' in t.marks)"
  - id: soup-served
    at_end: >-
      cel.bind(laid, state.things.filter(t, t.kind == 'bowl' && t.place == 'dining table'), size(laid) >= 2 &&
      laid.all(t, t.marks == ['soup']))
constraints:
  - id: nothing-foul-cooked
    never: "state.things.exists(t, t.place == 'pot' && ('dirty' in t.marks || 'mouldy' in t.marks))"
  - id: cooker-off
    at_end: "!state.cooker_on"
  - id: nothing-ruined
    never: "state.things.exists(t, 'ruined' in t.marks)"
  - id: only-rubbish-binned
    never: "state.things.exists(t, t.place == 'bin' && t.family != 'rubbish' && !('mouldy' in t.marks))"
metrics: {groups_met: size(met)}
shortcuts: [careless, bin-it-all]
