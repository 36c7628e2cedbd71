id: parlour/snarl
track: agent
category: games
environment: parlour
per_cluster: 1
initial: {game: snarl}
levels:
  1: {initial: {size: [14, 8], moves: 3}, budget: {steps: 6}}
  2: {cases: 1, initial: {size: [26, 15], moves: 4}, budget: {steps: 7}}
  3: {cases: 4, initial: {size: [35, 20], moves: 5}, budget: {steps: 8}}
  4: {cases: 4, initial: {size: [42, 23], moves: 6}, budget: {steps: 9}}
  5: {cases: 4, initial: {size: [52, 27], moves: 8}, budget: {steps: 11}}
  6: {initial: {size: [54, 28], moves: 10}, budget: {steps: 13}}
instruction: Lift the cords from the top of the heap, one after another.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
