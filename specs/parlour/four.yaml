id: parlour/four
track: agent
category: games
environment: parlour
initial: {game: four}
levels:
  1: {cases: 1, initial: {empty: 12, bits: 2, moves: 3}, budget: {steps: 10}}
  2: {cases: 1, initial: {empty: 16, bits: 4, moves: 4}, budget: {steps: 13}}
  3: {cases: 1, initial: {empty: 18, bits: 6, moves: 5}, budget: {steps: 15}}
  4: {cases: 1, initial: {empty: 20, bits: 7, moves: 6}, budget: {steps: 17}}
  5: {cases: 1, initial: {empty: 22, bits: 8, moves: 6}, budget: {steps: 19}}
  6: {initial: {empty: 23, bits: 11, moves: 6}, budget: {steps: 21}}
instruction: Get at least the result that the panel asks for.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
