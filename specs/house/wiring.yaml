# The door is wired to one lamp and later to the other, which changes nothing until it moves.
id: house/wiring
track: wm
category: daily-life
environment: house
cases: 8
instruction: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door. Show the room once the step below is over. Nothing else changes.
script: {recipe: wiring, steps: 10, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: lamp-follows-door
    kind: rule
    always: "truth.wired == '' || (state.lamps[truth.wired] == 'on') == (state.openings.door == 'open')"
    question: If the step says that a lamp is wired to the door, is that lamp on exactly if the door is open?
