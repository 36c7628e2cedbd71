id: parlour/puppets
track: agent
category: games
environment: parlour
initial: {game: puppets, rehearsal: 12}
levels:
  1: {cases: 1, initial: {width: 5, height: 4, floor: 17, puppets: 2, moves: 6}, budget: {steps: 22}}
  2: {cases: 1, initial: {width: 6, height: 5, floor: 24, puppets: 3, moves: 8}, budget: {steps: 25}}
  3: {cases: 1, initial: {width: 6, height: 5, floor: 25, puppets: 3, moves: 12}, budget: {steps: 30}}
  4: {cases: 1, initial: {width: 6, height: 6, floor: 29, puppets: 4, moves: 13}, budget: {steps: 32}}
  5: {cases: 1, initial: {width: 6, height: 6, floor: 30, puppets: 4, moves: 16}, budget: {steps: 36}}
  6: {initial: {width: 7, height: 6, floor: 35, puppets: 5, moves: 16}, budget: {steps: 36}}
instruction: Find out how the puppets are strung. Then bring them all home in the performance.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
