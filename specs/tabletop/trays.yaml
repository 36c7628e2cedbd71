# Cups go between two trays by way of the mat: does each land where it is sent, and do the others stay?
id: tabletop/trays
track: wm
category: embodiment
environment: tabletop
cases: 8
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: trays, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
