# Long traffic, with a look at the houses: are the cars and the lights as they were left?
id: road/visit
track: wm
category: driving
environment: road
cases: 7
initial: {camera: junction, control: lights}
instruction: >-
  A fixed camera looks down on a crossroads where traffic keeps to the right. Its roads are named left, top, right and
  bottom, as in the picture. Each road's light stands on the driver's right, by its stop line.
  Show the scene once the step below is over. Nothing else changes.
script: {recipe: visit, steps: 14, up_to: 20, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
