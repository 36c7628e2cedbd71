id: dexterity/thicket
track: agent
category: manipulation
environment: dexterity
initial: {task: thicket}
levels:
  1: {cases: 1, initial: {count: 1, margin: 0.7}, budget: {steps: 14}}
  2: {initial: {count: 2, margin: 0.32}, budget: {steps: 20}}
  3: {cases: 1, initial: {count: 3, margin: 0.19}, budget: {steps: 24}}
  4: {cases: 1, initial: {count: 3, margin: 0.13}, budget: {steps: 24}}
  5: {cases: 1, initial: {count: 3, margin: 0.1}, budget: {steps: 24}}
  6: {initial: {count: 3, margin: 0.08}, budget: {steps: 24}}
instruction: >-
  Take every cube out from among the pins, and put it into the bin.
goals:
  - id: fetched-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], 'bin' in piece.within)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
