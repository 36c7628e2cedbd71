id: arms/insert-key
track: agent
category: manipulation
environment: arms
cases: 6
initial: {task: key}
instruction: >-
  Put the right key all the way into each of the two locks, and turn it a quarter turn clockwise as seen from above;
  60 degrees of the barrel is enough. Leave the keys in the locks.
budget: {steps: 55}
scoring: graded
goals:
  - id: key-a-lifted
    weight: 4
    ever: "state.things.key_a.aloft && state.things.key_a.z > 5.0"
  - id: key-a-inserted
    weight: 14
    ever: "'lock_a' in state.things.key_a.within"
  - id: lock-a-turned
    weight: 14
    at_end: "'lock_a' in state.things.key_a.within && state.things.lock_a.travel >= 60.0"
  - id: key-b-lifted
    weight: 4
    ever: "state.things.key_b.aloft && state.things.key_b.z > 5.0"
  - id: key-b-inserted
    weight: 14
    ever: "'lock_b' in state.things.key_b.within"
  - id: lock-b-turned
    weight: 14
    at_end: "'lock_b' in state.things.key_b.within && state.things.lock_b.travel >= 60.0"
  - id: done-and-at-rest
    weight: 36
    at_end: >-
      'lock_a' in state.things.key_a.within && state.things.lock_a.travel >= 60.0 && 'lock_b' in
      state.things.key_b.within && state.things.lock_b.travel >= 60.0 && state.speed < 1.0 && ['left', 'right'].all(g,
      size(state.grippers[g].touching) == 0 && state.grippers[g].z >= 14.5)
constraints:
  - id: nothing-falls
    never: "state.things.exists(n, state.things[n].z < -5.0)"
  - id: bystanders-stay
    always: "state.bystanders.all(n, state.things[n].moved <= 2.0 && state.things[n].lean < 30.0)"
shortcuts: [shortcut]
