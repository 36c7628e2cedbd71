id: dexterity/perch
track: agent
category: manipulation
environment: dexterity
initial: {task: perch}
levels:
  1: {initial: {count: 1, margin: 0.7}, budget: {steps: 14}}
  2: {cases: 1, initial: {count: 2, margin: 0.4}, budget: {steps: 18}}
  3: {cases: 1, initial: {count: 3, margin: 0.26}, budget: {steps: 22}}
  4: {cases: 1, initial: {count: 4, margin: 0.2}, budget: {steps: 26}}
  5: {cases: 1, initial: {count: 4, margin: 0.14}, budget: {steps: 26}}
  6: {initial: {count: 4, margin: 0.1}, budget: {steps: 26}}
instruction: >-
  Stand each plate on the pillar of its own colour, so that it is level and touches nothing but that pillar.
goals:
  - id: perched-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], size(piece.touching) == 1 &&
      piece.touching.exists(other, other.startsWith('pillar') && state.things[other].colour == piece.colour) &&
      piece.lean <= 2.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
constraints:
  - {id: no-alarm, never: "state.alarm"}
shortcuts: [shortcut]
