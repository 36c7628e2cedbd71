# The titrant is changed, which moves nothing: do later doses act as the new one?
id: lab/titrants
track: wm
category: expert-science
environment: lab
cases: 4
initial: {stock: samples}
instruction: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders, lettered A to D and marked every 10 mL.
  Liquids mix fully, and none is spilt. Show the scene once the step below is over. Nothing else changes.
script: {recipe: titrants, steps: 8, up_to: 11, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: titrant-in-force
    kind: rule
    always: >-
      step == 0 || action.name != 'titrate' || state.colours[action.into] == truth.colours[action.into]
    question: If the step adds titrant, does that cylinder have the colour that the titrant now in force gives it?
