id: parlour/fold
track: agent
category: games
environment: parlour
per_cluster: 1
initial: {game: fold}
levels:
  1: {initial: {size: [18, 11], rooms: 9, loops: 4, animals: 2, moves: 3}, budget: {steps: 7}}
  2: {cases: 1, initial: {size: [26, 15], rooms: 11, loops: 6, animals: 2, moves: 4}, budget: {steps: 8}}
  3: {cases: 4, initial: {size: [34, 20], rooms: 14, loops: 8, animals: 3, moves: 5}, budget: {steps: 9}}
  4: {cases: 4, initial: {size: [42, 24], rooms: 16, loops: 10, animals: 3, moves: 6}, budget: {steps: 10}}
  5: {cases: 4, initial: {size: [49, 27], rooms: 18, loops: 12, animals: 3, moves: 6}, budget: {steps: 10}}
  6: {initial: {size: [56, 30], rooms: 20, loops: 14, animals: 3, moves: 7}, budget: {steps: 11}}
instruction: Keep every wolf from every sheep.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
