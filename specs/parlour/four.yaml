id: parlour/four
track: agent
category: games
environment: parlour
initial: {game: four}
levels:
  1: {cases: 1, initial: {squares: 14, bits: 3, moves: 3}, budget: {steps: 11}}
  2: {cases: 1, initial: {squares: 18, bits: 5, moves: 5}, budget: {steps: 15}}
  3: {cases: 1, initial: {squares: 20, bits: 6, moves: 6}, budget: {steps: 17}}
  4: {cases: 1, initial: {squares: 19, bits: 7, moves: 6}, budget: {steps: 18}}
  5: {cases: 1, initial: {squares: 22, bits: 9, moves: 6}, budget: {steps: 19}}
  6: {initial: {squares: 20, bits: 12, moves: 6}, budget: {steps: 20}}
instruction: Get at least the result that the panel asks for.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
