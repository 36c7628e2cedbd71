# The STOP signs go to the other street, which moves no car: who gives way afterwards?
id: road/signs
track: wm
category: driving
environment: road
cases: 7
initial: {camera: junction, control: signs}
instruction: >-
  A fixed camera looks down on a crossroads where traffic keeps to the right. Its roads are named left, top, right and
  bottom, as in the picture. Each road has a post by its stop line, which is bare or bears a STOP sign.
  Show the scene once the step below is over. Nothing else changes.
script: {recipe: priority, steps: 8, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: gives-way
    kind: rule
    always: "truth.held.all(car, state.cars[car] == truth.cars[car])"
    question: Is every car that came to a STOP sign still behind its stop line?
