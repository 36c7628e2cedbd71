# One head turns at a time: is it the right one, and do the others keep looking where they were?
id: studio/gazes
track: wm
category: human-interaction
environment: studio
cases: 8
instruction: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table.
  Show the scene once the step below is over. Only the person who is named moves.
script: {recipe: gazes, steps: 6, up_to: 10, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
