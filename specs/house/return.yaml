# The room is changed, and the camera looks away and back: is it as it was left?
id: house/return
track: wm
category: daily-life
environment: house
cases: 8
instruction: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door. Show the room once the step below is over. Nothing else changes.
script: {recipe: return, steps: 10, up_to: 16, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
