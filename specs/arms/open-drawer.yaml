id: arms/open-drawer
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: drawer}
instruction: >-
  Find the wanted cube in the drawers and put it in the tray. The other cubes must stay in their drawers, with which
  they may move. Leave every drawer shut, to within 1 cm.
budget: {steps: 85}
scoring: graded
goals:
  - id: its-drawer-opened
    weight: 20
    ever: "state.things[start.things.cube.within[0]].travel >= 4.0"
  - id: cube-lifted
    weight: 15
    ever: "state.things.cube.aloft"
  - id: cube-in-tray
    weight: 25
    at_end: "'tray' in state.things.cube.within && size(state.things.cube.held_by) == 0"
  - id: done-and-at-rest
    weight: 40
    at_end: >-
      'tray' in state.things.cube.within && size(state.things.cube.held_by) == 0 && ['chest0', 'chest1',
      'chest2'].all(n, state.things[n].travel <= 1.0) && state.speed < 1.0 && ['left', 'right'].all(g,
      size(state.grippers[g].touching) == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.things.spare_bottle.moved <= 2.0 && state.things.spare_bottle.lean < 30.0"
  - id: other-cubes-stay
    always: "['spare_cube0', 'spare_cube1'].all(n, state.things[n].within == start.things[n].within)"
shortcuts: [shortcut]
