# A cup passes from one arm to the other: is it then in that gripper, and only there?
id: tabletop/handovers
track: wm
category: embodiment
environment: tabletop
cases: 9
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: handovers, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: one-of-each
    kind: shared-state
    always: "state.cups.all(cup, !state.cups[cup].contains(' and '))"
    question: Is there at most one cup of each colour?
