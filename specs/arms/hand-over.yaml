id: arms/hand-over
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: hand-over}
instruction: >-
  Lay each of the two batons in its tray. Each must be passed from one gripper to the other in mid-air: putting it
  down for the other arm does not count.
budget: {steps: 80}
scoring: graded
goals:
  - id: baton-a-lifted
    weight: 4
    ever: "state.things.baton_a.aloft"
  - id: baton-a-handed-over
    weight: 15
    ever: "state.things.baton_a.handed"
  - id: baton-a-delivered
    weight: 13
    at_end: >-
      state.things.baton_a.handed && 'tray_a' in state.things.baton_a.within && size(state.things.baton_a.held_by) ==
      0 && state.things.baton_a.touching == ['tray_a']
  - id: baton-b-lifted
    weight: 4
    ever: "state.things.baton_b.aloft"
  - id: baton-b-handed-over
    weight: 15
    ever: "state.things.baton_b.handed"
  - id: baton-b-delivered
    weight: 13
    at_end: >-
      state.things.baton_b.handed && 'tray_b' in state.things.baton_b.within && size(state.things.baton_b.held_by) ==
      0 && state.things.baton_b.touching == ['tray_b']
  - id: done-and-at-rest
    weight: 36
    at_end: >-
      state.things.baton_a.handed && 'tray_a' in state.things.baton_a.within && size(state.things.baton_a.held_by) ==
      0 && state.things.baton_a.touching == ['tray_a'] && state.things.baton_b.handed && 'tray_b' in
      state.things.baton_b.within && size(state.things.baton_b.held_by) == 0 && state.things.baton_b.touching ==
      ['tray_b'] && state.speed < 1.0 && ['left', 'right'].all(g, size(state.grippers[g].touching) == 0 &&
      state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
shortcuts: [shortcut]
