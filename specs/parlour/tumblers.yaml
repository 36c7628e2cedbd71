id: parlour/tumblers
track: agent
category: games
environment: parlour
initial: {game: tumblers, levers: 4, rehearsal: 12}
levels:
  1: {cases: 1, initial: {colours: 4, moves: 5, positions: 300}, budget: {steps: 22}}
  2: {initial: {colours: 4, moves: 7, positions: 5000}, budget: {steps: 24}}
  3: {initial: {colours: 4, moves: 9, positions: 60000}, budget: {steps: 26}}
  4: {initial: {colours: 6, moves: 10, positions: 250000}, budget: {steps: 28}}
  5: {initial: {colours: 6, moves: 11, positions: 700000}, budget: {steps: 30}}
  6: {initial: {colours: 6, moves: 12, positions: 1800000}, budget: {steps: 32}}
instruction: Find out what the levers do. Then make the pattern in the performance.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
