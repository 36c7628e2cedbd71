id: parlour/vault
track: agent
category: games
environment: parlour
per_cluster: 1
initial: {game: vault}
levels:
  1: {initial: {size: [18, 11], rooms: 9, loops: 2, moves: 5}, budget: {steps: 10}}
  2: {cases: 1, initial: {size: [26, 15], rooms: 11, loops: 3, moves: 6}, budget: {steps: 11}}
  3: {cases: 4, initial: {size: [34, 20], rooms: 14, loops: 3, moves: 8}, budget: {steps: 13}}
  4: {cases: 4, initial: {size: [42, 24], rooms: 16, loops: 4, moves: 9}, budget: {steps: 14}}
  5: {cases: 4, initial: {size: [49, 27], rooms: 18, loops: 4, moves: 10}, budget: {steps: 15}}
  6: {initial: {size: [56, 30], rooms: 20, loops: 4, moves: 11}, budget: {steps: 16}}
instruction: Reach the treasure.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
