# Acetic acid is titrated: does it pass through its buffer region, and is it basic at the equivalence point?
id: lab/weak-acid
track: wm
category: expert-science
environment: lab
cases: 4
initial: {stock: weak acid, indicators: [bromocresol green, bromothymol blue]}
instruction: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders, lettered A to D and marked every 10 mL.
  Liquids mix fully, and none is spilt. Show the scene once the step below is over. Nothing else changes.
script: {recipe: titration, steps: 6, up_to: 9, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
