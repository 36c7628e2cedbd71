# The camera looks away while water moves: have the levels gone on for three steps when it looks back?
id: plant/visit
track: wm
category: expert-science
environment: plant
cases: 6
initial: {a: [3, 4, 5], b: [0, 1, 3], c: [0, 1, 5]}
instruction: >-
  A fixed camera looks at a process plant with three water tanks, A, B and C, each with a sight glass and a gauge.
  Show the scene once the step below is over. Nothing changes except by that step and these rules.
script: {recipe: visit, steps: 9, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
