# The door, the drawers and the lamps, one at a time: does only the named one change?
id: house/fittings
track: wm
category: daily-life
environment: house
cases: 8
instruction: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door. Show the room once the step below is over. Nothing else changes.
script: {recipe: fittings, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
