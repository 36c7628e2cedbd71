id: parlour/dominoes
track: agent
category: games
environment: parlour
initial: {game: dominoes}
levels:
  1: {initial: {squares: 13, bits: 4, moves: 2}, budget: {steps: 6}}
  2: {cases: 1, initial: {squares: 20, bits: 8, moves: 4}, budget: {steps: 9}}
  3: {initial: {squares: 25, bits: 12, moves: 4, effort: 3}, budget: {steps: 12}}
  4: {initial: {squares: 26, bits: 14, moves: 5, effort: 4}, budget: {steps: 12}}
  5: {initial: {squares: 26, bits: 16, moves: 5, effort: 5}, budget: {steps: 12}}
  6: {initial: {squares: 26, bits: 19, moves: 5, effort: 8}, budget: {steps: 12}}
instruction: Lay the last domino.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
