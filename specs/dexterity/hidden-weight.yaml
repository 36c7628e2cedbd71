id: dexterity/hidden-weight
track: agent
category: manipulation
environment: dexterity
initial: {task: hidden-weight}
levels:
  1: {cases: 1, initial: {count: 1, margin: 0.6}, budget: {steps: 16}}
  2: {initial: {count: 2, margin: 0.25}, budget: {steps: 22}}
  3: {cases: 1, initial: {count: 3, margin: 0.14}, budget: {steps: 28}}
  4: {cases: 1, initial: {count: 4, margin: 0.11}, budget: {steps: 36}}
  5: {initial: {count: 4, margin: 0.09}, budget: {steps: 34}}
  6: {initial: {count: 4, margin: 0.08}, budget: {steps: 33}}
instruction: >-
  Balance each bar across the rail of its own colour, so that it is level and touches nothing but that rail. A bar
  must end within 10 degrees of the direction in which it lies now.
goals:
  - id: balanced-and-at-rest
    at_end: >-
      state.pieces.all(name, cel.bind(piece, state.things[name], size(piece.touching) == 1 &&
      piece.touching.exists(other, other.startsWith('rail') && state.things[other].colour == piece.colour) &&
      piece.lean <= 2.0 && state.turned[name] <= 10.0)) &&
      state.speed < 1.0 && size(state.grippers.left.touching) == 0 && state.grippers.left.z >= 14.5
shortcuts: [shortcut]
