# Cars park and back out: does each take the named bay, and do the parked ones stay?
id: road/parking
track: wm
category: driving
environment: road
cases: 7
initial: {camera: junction}
instruction: >-
  A fixed camera looks down on a crossroads where traffic keeps to the right. Its roads are named left, top, right and
  bottom, as in the picture. Three numbered parking bays open off the right road.
  Show the scene once the step below is over. Nothing else changes.
script: {recipe: parking, steps: 7, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: one-of-each
    kind: shared-state
    always: "state.cars.all(car, !state.cars[car].contains(' and '))"
    question: Is there at most one car of each colour?
