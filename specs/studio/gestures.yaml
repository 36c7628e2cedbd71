# Two people raise and lower their hands: does a hand stay up until it is lowered?
id: studio/gestures
track: wm
category: human-interaction
environment: studio
cases: 8
initial: {people: 2}
instruction: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table.
  Show the scene once the step below is over. Only the person who is named moves.
script: {recipe: gestures, steps: 8, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
