# Pouring and dilution, with a look across the laboratory: are the cylinders as they were left?
id: lab/visit
track: wm
category: expert-science
environment: lab
cases: 4
instruction: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders, lettered A to D and marked every 10 mL.
  Liquids mix fully, and none is spilt. Show the scene once the step below is over. Nothing else changes.
script: {recipe: visit, steps: 12, up_to: 16, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
