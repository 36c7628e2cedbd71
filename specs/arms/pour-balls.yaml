id: arms/pour-balls
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: pour}
instruction: >-
  Pour all the balls from each cup into its bowl, and stand both cups upright on the table again. Leave the bowls
  upright.
budget: {steps: 60}
scoring: graded
goals:
  - id: cup-a-lifted
    weight: 4
    ever: "state.things.cup_a.aloft"
  - id: balls-a-in-bowl
    weight: 26
    at_end: "['ball_a0', 'ball_a1', 'ball_a2', 'ball_a3'].all(n, state.things[n].within == ['bowl_a'])"
    progress: >-
      double(size(['ball_a0', 'ball_a1', 'ball_a2', 'ball_a3'].filter(n, state.things[n].within == ['bowl_a']))) / 4.0
  - id: cup-b-lifted
    weight: 4
    ever: "state.things.cup_b.aloft"
  - id: balls-b-in-bowl
    weight: 26
    at_end: "['ball_b0', 'ball_b1', 'ball_b2', 'ball_b3'].all(n, state.things[n].within == ['bowl_b'])"
    progress: >-
      double(size(['ball_b0', 'ball_b1', 'ball_b2', 'ball_b3'].filter(n, state.things[n].within == ['bowl_b']))) / 4.0
  - id: done-and-at-rest
    weight: 40
    at_end: >-
      ['ball_a0', 'ball_a1', 'ball_a2', 'ball_a3'].all(n, state.things[n].within == ['bowl_a']) &&
      state.things.bowl_a.lean < 15.0 && ['ball_b0', 'ball_b1', 'ball_b2', 'ball_b3'].all(n, state.things[n].within ==
      ['bowl_b']) && state.things.bowl_b.lean < 15.0 && ['cup_a', 'cup_b'].all(n, state.things[n].lean < 15.0 &&
      'table' in state.things[n].touching) && state.speed < 1.0 && ['left', 'right'].all(g,
      size(state.grippers[g].touching) == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
shortcuts: [shortcut]
