# The arms exchange roles, which moves nothing: does the right one act afterwards?
id: tabletop/roles
track: wm
category: embodiment
environment: tabletop
cases: 8
instruction: >-
  A fixed camera looks at two white robot arms on a workbench, with a dark mat between a left tray and a right tray.
  Left and right are as in the picture. Show the scene once the step below is over. Nothing else changes.
script: {recipe: roles, steps: 9, up_to: 13, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: waiting-arm-waits
    kind: rule
    always: "state.cups.all(cup, state.cups[cup] != truth.waiting + ' gripper')"
    question: Is the gripper of the arm that waits empty?
