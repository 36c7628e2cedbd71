# Twenty steps at two trays, with a look at another bench: are the cups as they were left?
id: tabletop/visit
track: wm
category: embodiment
environment: tabletop
cases: 8
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: visit, steps: 20, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
