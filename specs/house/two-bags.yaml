# Items go back and forth between two bags that change places: is each in the right one?
id: house/two-bags
track: wm
category: daily-life
environment: house
cases: 8
instruction: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door. Show the room once the step below is over. Nothing else changes.
script: {recipe: two-bags, steps: 8, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: one-of-each
    kind: shared-state
    always: "state.things.all(thing, !state.things[thing].contains(' and '))"
    question: Is there at most one bottle, one box, one book and one bag of each colour?
