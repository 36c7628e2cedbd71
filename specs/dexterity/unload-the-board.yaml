id: dexterity/unload-the-board
track: agent
category: manipulation
environment: dexterity
initial: {task: unload}
levels:
  1: {initial: {count: 4, margin: 0.5}, budget: {steps: 20}}
  2: {cases: 1, initial: {count: 5, margin: 0.3}, budget: {steps: 22}}
  3: {cases: 1, initial: {count: 7, margin: 0.2}, budget: {steps: 26}}
  4: {cases: 1, initial: {count: 8, margin: 0.15}, budget: {steps: 28}}
  5: {cases: 1, initial: {count: 8, margin: 0.11}, budget: {steps: 26}}
  6: {initial: {count: 8, margin: 0.08}, budget: {steps: 24}}
instruction: >-
  Move all the blocks from the board into the bin, without letting the board tip on to the table.
goals:
  - id: unloaded-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'bin' in piece.within)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
