# Cars come, turn and go: does the named one end in the right road and lane, and only there?
id: road/turns
track: wm
category: driving
environment: road
cases: 7
initial: {camera: junction}
instruction: >-
  A fixed camera looks down on a crossroads where traffic keeps to the right. Its roads are named left, top, right and
  bottom, as in the picture.
  Show the scene once the step below is over. Nothing else changes.
script: {recipe: turns, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: one-of-each
    kind: shared-state
    always: "state.cars.all(car, !state.cars[car].contains(' and '))"
    question: Is there at most one car of each colour?
