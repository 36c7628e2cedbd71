id: dexterity/hot-wire
track: agent
category: manipulation
environment: dexterity
initial: {task: wire}
levels:
  1: {initial: {count: 2, margin: 1.3}, budget: {steps: 18}}
  2: {cases: 1, initial: {count: 4, margin: 0.8}, budget: {steps: 22}}
  3: {cases: 1, initial: {count: 6, margin: 0.55}, budget: {steps: 26}}
  4: {cases: 1, initial: {count: 7, margin: 0.42}, budget: {steps: 28}}
  5: {cases: 1, initial: {count: 8, margin: 0.32}, budget: {steps: 30}}
  6: {initial: {count: 9, margin: 0.24}, budget: {steps: 32}}
instruction: >-
  Lead the ring along the wire and off its free end, and stand it upright on the green pad.
goals:
  - id: delivered-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'pad' in piece.within && piece.lean <= 5.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
