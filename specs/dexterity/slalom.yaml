id: dexterity/slalom
track: agent
category: manipulation
environment: dexterity
initial: {task: slalom}
levels:
  1: {initial: {count: 2, margin: 1.0}, budget: {steps: 18}}
  2: {initial: {count: 3, margin: 0.55}, budget: {steps: 22}}
  3: {cases: 1, initial: {count: 4, margin: 0.32}, budget: {steps: 24}}
  4: {cases: 1, initial: {count: 5, margin: 0.22}, budget: {steps: 28}}
  5: {cases: 1, initial: {count: 6, margin: 0.16}, budget: {steps: 30}}
  6: {initial: {count: 6, margin: 0.1}, budget: {steps: 30}}
instruction: >-
  Slide the sled along the lane of posts, and leave it with the middle of its knob over the black spot.
goals:
  - id: delivered-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'pad' in piece.within && piece.lean <= 5.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
