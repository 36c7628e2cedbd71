id: parlour/four
track: agent
category: games
environment: parlour
initial: {game: four}
levels:
  1: {cases: 1, initial: {squares: 14, bits: 3, moves: 3}, budget: {steps: 11}}
  2: {initial: {squares: 20, bits: 6, moves: 6}, budget: {steps: 17}}
  3: {initial: {squares: 25, bits: 10, moves: 7, effort: 3}, budget: {steps: 22}}
  4: {initial: {squares: 26, bits: 12, moves: 7, effort: 4}, budget: {steps: 22}}
  5: {initial: {squares: 27, bits: 14, moves: 7, effort: 5}, budget: {steps: 23}}
  6: {initial: {squares: 28, bits: 17, moves: 7, effort: 8}, budget: {steps: 24}}
instruction: Get at least the result that the panel asks for.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
