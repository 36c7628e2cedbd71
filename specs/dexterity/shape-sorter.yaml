id: dexterity/shape-sorter
track: agent
category: manipulation
environment: dexterity
initial: {task: sorter}
levels:
  1: {cases: 1, initial: {count: 1, margin: 0.3}, budget: {steps: 16}}
  2: {initial: {count: 2, margin: 0.2}, budget: {steps: 20}}
  3: {cases: 1, initial: {count: 3, margin: 0.13}, budget: {steps: 24}}
  4: {cases: 1, initial: {count: 4, margin: 0.1}, budget: {steps: 28}}
  5: {cases: 1, initial: {count: 4, margin: 0.09}, budget: {steps: 24}}
  6: {initial: {count: 4, margin: 0.08}, budget: {steps: 18}}
instruction: >-
  Put every coloured frame into a socket that it fits, so that it lies flat on the table inside the socket's walls.
goals:
  - id: seated-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], piece.within.exists(other,
      other.startsWith('socket')) && piece.lean <= 2.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
shortcuts: [shortcut]
