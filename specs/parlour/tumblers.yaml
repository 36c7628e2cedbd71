id: parlour/tumblers
track: agent
category: games
environment: parlour
initial: {game: tumblers, levers: 4, rehearsal: 12}
levels:
  1: {cases: 1, initial: {moves: 4}, budget: {steps: 20}}
  2: {initial: {moves: 6}, budget: {steps: 22}}
  3: {cases: 2, initial: {moves: 8}, budget: {steps: 24}}
  4: {cases: 1, initial: {moves: 9}, budget: {steps: 26}}
  5: {cases: 1, initial: {moves: 10}, budget: {steps: 28}}
  6: {initial: {moves: 11}, budget: {steps: 30}}
instruction: Find out what the levers do. Then make the pattern in the performance.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
