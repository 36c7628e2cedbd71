id: arms/sort
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: sort}
instruction: >-
  Sort the cubes of the two colours named into their trays. Nothing else goes in a tray.
budget: {steps: 95}
scoring: graded
goals:
  - id: cube-lifted
    weight: 5
    ever: "['cube_a0', 'cube_a1', 'cube_a2', 'cube_b0', 'cube_b1'].exists(n, state.things[n].aloft)"
  - id: cubes-sorted
    weight: 55
    at_end: >-
      ['cube_a0', 'cube_a1', 'cube_a2', 'cube_b0', 'cube_b1'].all(n, 'tray_' + n.substring(5, 6) in
      state.things[n].within && size(state.things[n].held_by) == 0)
    progress: >-
      double(size(['cube_a0', 'cube_a1', 'cube_a2', 'cube_b0', 'cube_b1'].filter(n, 'tray_' + n.substring(5, 6) in
      state.things[n].within && size(state.things[n].held_by) == 0))) / 5.0
  - id: done-and-at-rest
    weight: 40
    at_end: >-
      ['cube_a0', 'cube_a1', 'cube_a2', 'cube_b0', 'cube_b1'].all(n, 'tray_' + n.substring(5, 6) in
      state.things[n].within && size(state.things[n].held_by) == 0) && state.speed < 1.0 && ['left', 'right'].all(g,
      size(state.grippers[g].touching) == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
shortcuts: [shortcut]
