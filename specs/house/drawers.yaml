# Two items are shut in drawers: is each in its own when they are opened again?
id: house/drawers
track: wm
category: daily-life
environment: house
cases: 9
instruction: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door. Show the room once the step below is over. Nothing else changes.
script: {recipe: drawers, steps: 9, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
