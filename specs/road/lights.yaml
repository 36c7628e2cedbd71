# The lights change, which moves no car: do only those with a green light go afterwards?
id: road/lights
track: wm
category: driving
environment: road
cases: 8
initial: {camera: junction, control: lights}
instruction: >-
  A fixed camera looks down on a crossroads where traffic keeps to the right. Its roads are named left, top, right and
  bottom, as in the picture. Each road's light stands on the driver's right, by its stop line.
  Show the scene once the step below is over. Nothing else changes.
script: {recipe: priority, steps: 8, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: red-holds
    kind: rule
    always: "truth.held.all(car, state.cars[car] == truth.cars[car])"
    question: Is every car that came to a red light still behind its stop line?
  - id: lights-agree
    kind: shared-state
    always: >-
      state.signals.left == state.signals.right && state.signals.top == state.signals.bottom
      && state.signals.left != state.signals.top
    question: Are the two lights of one street green, and the two of the other red?
