# Cups are stacked, carried by the outer one and taken apart: does the inner cup go along?
id: tabletop/nesting
track: wm
category: embodiment
environment: tabletop
cases: 9
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: nesting, steps: 8, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
