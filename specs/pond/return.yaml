# The camera looks away and back: are the counts as they were left?
id: pond/return
track: wm
category: natural-science
environment: pond
cases: 6
instruction: >-
  A garden pond from above, with a paved bank in front. Every plant and animal stays in plain view, apart from the others.
  Show the pond once the step below is over. No number changes unless the step changes it.
script: {recipe: return, steps: 10, up_to: 16, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
