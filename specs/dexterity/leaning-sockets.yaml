id: dexterity/leaning-sockets
track: agent
category: manipulation
environment: dexterity
initial: {task: sockets}
levels:
  1: {initial: {count: 1, margin: 1.0}, budget: {steps: 18}}
  2: {cases: 1, initial: {count: 1, margin: 0.6}, budget: {steps: 18}}
  3: {cases: 1, initial: {count: 2, margin: 0.48}, budget: {steps: 26}}
  4: {cases: 1, initial: {count: 2, margin: 0.36}, budget: {steps: 26}}
  5: {cases: 1, initial: {count: 3, margin: 0.3}, budget: {steps: 34}}
  6: {initial: {count: 3, margin: 0.24}, budget: {steps: 34}}
instruction: >-
  Put each peg through the red collar into the socket of its own colour, down to the socket's floor, and leave it
  there.
goals:
  - id: inserted-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], piece.within.exists(other, other.startsWith('socket')
      && state.things[other].colour == piece.colour))) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
