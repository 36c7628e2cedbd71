id: arms/stack-bowls
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: bowls}
instruction: >-
  Nest the three bowls on the grey pad, all upright: the largest with its middle on the pad, the next inside it, and
  the smallest inside that.
budget: {steps: 65}
scoring: graded
goals:
  - id: bowl-lifted
    weight: 5
    ever: "['large', 'medium', 'small'].exists(n, state.things[n].aloft)"
  - id: large-on-pad
    weight: 15
    at_end: >-
      'pad' in state.things.large.within && size(state.things.large.held_by) == 0 && state.things.large.lean < 15.0
  - id: medium-in-large
    weight: 20
    at_end: >-
      'large' in state.things.medium.within && size(state.things.medium.held_by) == 0 && state.things.medium.lean <
      15.0
  - id: small-in-medium
    weight: 20
    at_end: >-
      'medium' in state.things.small.within && size(state.things.small.held_by) == 0 && state.things.small.lean < 15.0
  - id: done-and-at-rest
    weight: 40
    at_end: >-
      'pad' in state.things.large.within && size(state.things.large.held_by) == 0 && state.things.large.lean < 15.0 &&
      'large' in state.things.medium.within && size(state.things.medium.held_by) == 0 && state.things.medium.lean <
      15.0 && 'medium' in state.things.small.within && size(state.things.small.held_by) == 0 &&
      state.things.small.lean < 15.0 && state.speed < 1.0 && ['left', 'right'].all(g, size(state.grippers[g].touching)
      == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
shortcuts: [shortcut]
