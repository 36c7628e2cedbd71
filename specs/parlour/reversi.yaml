id: parlour/reversi
track: agent
category: games
environment: parlour
initial: {game: reversi}
levels:
  1: {initial: {squares: 6, bits: 3}, budget: {steps: 6}}
  2: {initial: {squares: 9, bits: 6}, budget: {steps: 9}}
  3: {initial: {squares: 12, bits: 10, effort: 2}, budget: {steps: 13}}
  4: {cases: 1, initial: {squares: 13, bits: 12, effort: 3}, budget: {steps: 14}}
  5: {cases: 1, initial: {squares: 14, bits: 14, effort: 5}, budget: {steps: 15}}
  6: {initial: {squares: 15, bits: 17, effort: 9}, budget: {steps: 16}}
instruction: End the game with at least as many black discs as the panel asks for.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
