id: dexterity/gates
track: agent
category: manipulation
environment: dexterity
initial: {task: gates}
levels:
  1: {initial: {count: 1, margin: 0.7}, budget: {steps: 16}}
  2: {cases: 1, initial: {count: 2, margin: 0.4}, budget: {steps: 20}}
  3: {cases: 1, initial: {count: 3, margin: 0.28}, budget: {steps: 22}}
  4: {cases: 1, initial: {count: 4, margin: 0.22}, budget: {steps: 26}}
  5: {cases: 1, initial: {count: 5, margin: 0.17}, budget: {steps: 30}}
  6: {initial: {count: 5, margin: 0.13}, budget: {steps: 30}}
instruction: >-
  Lift the key out through all the gates, and stand it upright on the green pad.
goals:
  - id: delivered-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'pad' in piece.within && piece.lean <= 5.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
