id: dexterity/labyrinth
track: agent
category: manipulation
environment: dexterity
per_cluster: 1
initial: {task: labyrinth}
levels:
  1: {initial: {count: 2, cells: 14, margin: 0.3}, budget: {steps: 20}}
  2: {initial: {count: 3, cells: 22, margin: 0.25}, budget: {steps: 24}}
  3: {cases: 7, initial: {count: 5, cells: 27, margin: 0.25}, budget: {steps: 32}}
  4: {cases: 11, initial: {count: 6, cells: 29, margin: 0.2}, budget: {steps: 36}}
  5: {cases: 10, initial: {count: 6, cells: 31, margin: 0.14}, budget: {steps: 36}}
  6: {initial: {count: 6, cells: 31, margin: 0.08}, budget: {steps: 30}}
instruction: >-
  Stand every tile on the table inside the bay to which the maze leads from the spot of the tile's colour.
goals:
  - id: seated-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], ('bay_' + name) in piece.within && piece.lean <= 2.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
shortcuts: [shortcut]
