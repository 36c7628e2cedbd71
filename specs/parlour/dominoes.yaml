id: parlour/dominoes
track: agent
category: games
environment: parlour
initial: {game: dominoes}
levels:
  1: {initial: {squares: 13, bits: 4, moves: 2}, budget: {steps: 6}}
  2: {initial: {squares: 17, bits: 6, moves: 3}, budget: {steps: 8}}
  3: {cases: 2, initial: {squares: 20, bits: 8, moves: 4}, budget: {steps: 9}}
  4: {cases: 1, initial: {squares: 22, bits: 10, moves: 4}, budget: {steps: 10}}
  5: {cases: 1, initial: {squares: 23, bits: 11, moves: 4}, budget: {steps: 11}}
  6: {initial: {squares: 23, bits: 14, moves: 4}, budget: {steps: 12}}
instruction: Lay the last domino.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
