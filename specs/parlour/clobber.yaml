id: parlour/clobber
track: agent
category: games
environment: parlour
initial: {game: clobber}
levels:
  1: {initial: {squares: 12, bits: 3, moves: 3}, budget: {steps: 7}}
  2: {cases: 1, initial: {squares: 14, bits: 4, moves: 3}, budget: {steps: 9}}
  3: {cases: 1, initial: {squares: 15, bits: 6, moves: 3}, budget: {steps: 10}}
  4: {cases: 1, initial: {squares: 16, bits: 8, moves: 4}, budget: {steps: 11}}
  5: {cases: 1, initial: {squares: 18, bits: 9, moves: 4}, budget: {steps: 11}}
  6: {initial: {squares: 18, bits: 12, moves: 4}, budget: {steps: 12}}
instruction: Make the last capture.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
