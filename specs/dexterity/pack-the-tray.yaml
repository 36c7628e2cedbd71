id: dexterity/pack-the-tray
track: agent
category: manipulation
environment: dexterity
initial: {task: packing}
levels:
  1: {initial: {count: 3, margin: 0.35}, budget: {steps: 24}}
  2: {cases: 1, initial: {count: 4, margin: 0.18}, budget: {steps: 26}}
  3: {cases: 1, initial: {count: 6, margin: 0.12}, budget: {steps: 32}}
  4: {cases: 1, initial: {count: 7, margin: 0.1}, budget: {steps: 34}}
  5: {cases: 1, initial: {count: 8, margin: 0.09}, budget: {steps: 36}}
  6: {initial: {count: 8, margin: 0.08}, budget: {steps: 28}}
instruction: >-
  Put all the tiles into the tray, so that each lies flat on its floor with the knob up.
goals:
  - id: packed-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'tray' in piece.within && piece.lean <= 2.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
shortcuts: [shortcut]
