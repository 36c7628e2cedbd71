id: dexterity/overhang
track: agent
category: manipulation
environment: dexterity
initial: {task: overhang}
levels:
  1: {cases: 1, initial: {count: 2, margin: 0.6}, budget: {steps: 18}}
  2: {initial: {count: 3, margin: 0.25}, budget: {steps: 22}}
  3: {cases: 1, initial: {count: 4, margin: 0.14}, budget: {steps: 26}}
  4: {cases: 1, initial: {count: 5, margin: 0.11}, budget: {steps: 30}}
  5: {cases: 1, initial: {count: 5, margin: 0.09}, budget: {steps: 26}}
  6: {initial: {count: 5, margin: 0.08}, budget: {steps: 22}}
instruction: >-
  Stack the planks on the ledge, so that one of them reaches out past its front edge by at least the distance given.
  Every plank must lie level, and none may touch the table.
goals:
  - id: reaches-out-and-at-rest
    at_end: >-
      state.beyond >= 0.0 && state.pieces.all(name, cel.bind(piece, state.things[name], !('table' in piece.touching)
      && piece.z > 3.5 && piece.lean <= 2.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
shortcuts: [shortcut]
