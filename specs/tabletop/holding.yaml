# One arm waits with a cup in the air while the other works: does it keep hold of it?
id: tabletop/holding
track: wm
category: embodiment
environment: tabletop
cases: 8
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: holding, steps: 7, up_to: 10, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
