# We and the cars ahead change lanes: do the kerb and each car move in the picture as they must?
id: road/lanes
track: wm
category: driving
environment: road
cases: 7
initial: {camera: driver}
instruction: >-
  The view from our driver's seat, on a straight one-way street of two lanes with a yellow kerb on its left. The
  dashboard stays fixed in the picture, and cars ahead keep their lanes and their distance from us unless it is said.
  Show the scene once the step below is over. Only the roadside goes by; nothing else changes.
script: {recipe: lanes, steps: 7, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: on-the-road
    kind: shared-state
    always: "state.cars.all(car, state.cars[car] != state.lane)"
    question: Is every car ahead in one of the street's two lanes?
