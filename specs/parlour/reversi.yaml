id: parlour/reversi
track: agent
category: games
environment: parlour
initial: {game: reversi}
levels:
  1: {initial: {squares: 6, bits: 3}, budget: {steps: 6}}
  2: {cases: 1, initial: {squares: 8, bits: 5}, budget: {steps: 8}}
  3: {cases: 1, initial: {squares: 10, bits: 7}, budget: {steps: 10}}
  4: {cases: 2, initial: {squares: 11, bits: 8}, budget: {steps: 11}}
  5: {cases: 1, initial: {squares: 11, bits: 10}, budget: {steps: 12}}
  6: {initial: {squares: 12, bits: 13}, budget: {steps: 13}}
instruction: End the game with at least as many black discs as the panel asks for.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
