# The camera looks away and back: is everybody where and as they were?
id: studio/return
track: wm
category: human-interaction
environment: studio
cases: 8
instruction: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table.
  Show the scene once the step below is over. Only the person who is named moves.
script: {recipe: return, steps: 10, up_to: 16, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
