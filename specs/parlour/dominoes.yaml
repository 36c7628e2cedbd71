id: parlour/dominoes
track: agent
category: games
environment: parlour
initial: {game: dominoes}
levels:
  1: {initial: {empty: 12, bits: 4, moves: 2}, budget: {steps: 6}}
  2: {initial: {empty: 16, bits: 6, moves: 3}, budget: {steps: 8}}
  3: {cases: 2, initial: {empty: 19, bits: 8, moves: 3}, budget: {steps: 9}}
  4: {cases: 1, initial: {empty: 21, bits: 9, moves: 4}, budget: {steps: 10}}
  5: {cases: 1, initial: {empty: 22, bits: 11, moves: 4}, budget: {steps: 11}}
  6: {initial: {empty: 23, bits: 13, moves: 4}, budget: {steps: 12}}
instruction: Lay the last domino.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
