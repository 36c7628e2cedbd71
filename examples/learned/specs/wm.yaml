id: meadow/wander
track: wm
category: meadow
environment: ../meadow.py:Meadow
cases: 12
instruction: A meadow from above. Only the chick moves, and a berry that it moves onto is gone.
script: {recipe: wander, steps: 6}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
