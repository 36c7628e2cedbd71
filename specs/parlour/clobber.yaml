id: parlour/clobber
track: agent
category: games
environment: parlour
initial: {game: clobber}
levels:
  1: {initial: {squares: 12, bits: 3, moves: 3}, budget: {steps: 7}}
  2: {cases: 1, initial: {squares: 15, bits: 6, moves: 3}, budget: {steps: 10}}
  3: {initial: {squares: 19, bits: 10, moves: 4}, budget: {steps: 12}}
  4: {initial: {squares: 20, bits: 12, moves: 4, effort: 2}, budget: {steps: 13}}
  5: {initial: {squares: 21, bits: 14, moves: 4, effort: 2}, budget: {steps: 13}}
  6: {initial: {squares: 22, bits: 17, moves: 5, effort: 3}, budget: {steps: 14}}
instruction: Make the last capture.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
