id: parlour/puppets
track: agent
category: games
environment: parlour
initial: {game: puppets, rehearsal: 12}
levels:
  1: {cases: 1, initial: {width: 5, height: 4, floor: 17, puppets: 2, moves: 6, positions: 80}, budget: {steps: 22}}
  2: {initial: {width: 6, height: 5, floor: 24, puppets: 3, moves: 9, positions: 1500}, budget: {steps: 26}}
  3: {initial: {width: 6, height: 5, floor: 26, puppets: 4, moves: 11, positions: 15000}, budget: {steps: 28}}
  4: {initial: {width: 6, height: 6, floor: 29, puppets: 4, moves: 14, positions: 70000}, budget: {steps: 32}}
  5: {initial: {width: 6, height: 6, floor: 30, puppets: 5, moves: 14, positions: 250000}, budget: {steps: 32}}
  6: {initial: {width: 7, height: 6, floor: 35, puppets: 5, moves: 17, positions: 600000}, budget: {steps: 36}}
instruction: Find out how the puppets are strung. Then bring them all home in the performance.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
