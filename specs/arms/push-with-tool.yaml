id: arms/push-with-tool
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: push}
instruction: >-
  Grip the pusher and use it to slide the puck along the table until its middle is on its pad, then put the pusher
  down anywhere. No part of an arm may ever touch the puck.
budget: {steps: 50}
scoring: graded
goals:
  - id: pusher-gripped
    weight: 8
    ever: "size(state.things.pusher.held_by) > 0"
  - id: puck-pushed
    weight: 17
    ever: "state.things.pusher.moved >= 2.0 && state.things.puck.moved >= 5.0"
  - id: puck-on-pad
    weight: 35
    at_end: "'pad' in state.things.puck.within"
  - id: done-and-at-rest
    weight: 40
    at_end: >-
      'pad' in state.things.puck.within && state.speed < 1.0 && ['left', 'right'].all(g,
      size(state.grippers[g].touching) == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
  - id: puck-untouched
    never: "state.things.puck.touched"
shortcuts: [shortcut]
