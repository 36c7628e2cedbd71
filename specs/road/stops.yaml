# We change speed, stop at lights and drive on: do the instruments agree with the street?
id: road/stops
track: wm
category: driving
environment: road
cases: 7
initial: {camera: driver}
instruction: >-
  The view from our driver's seat, on a straight one-way street of two lanes with a yellow kerb on its left. The
  dashboard stays fixed in the picture, and cars ahead keep their lanes and their distance from us unless it is said.
  Show the scene once the step below is over. Only the roadside goes by; nothing else changes.
script: {recipe: stops, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: stands-at-red
    kind: shared-state
    always: "state.light != 'red' || state.speed == 0"
    question: If a red light is in view, does the speedometer show 0?
