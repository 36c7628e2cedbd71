id: parlour/blackout
track: agent
category: games
environment: parlour
initial: {game: blackout}
levels:
  1: {initial: {width: 5, height: 4, floor: 16, starts: 4, pits: 1, bits: 8, spare: 0}, budget: {steps: 5}}
  2: {cases: 1, initial: {width: 6, height: 5, floor: 23, starts: 5, pits: 1, bits: 11, spare: 0}, budget: {steps: 6}}
  3: {cases: 1, initial: {width: 6, height: 6, floor: 27, starts: 6, pits: 1, bits: 13, spare: 0}, budget: {steps: 7}}
  4: {cases: 1, initial: {width: 7, height: 6, floor: 32, starts: 8, pits: 1, bits: 15, spare: 0}, budget: {steps: 8}}
  5: {cases: 2, initial: {width: 7, height: 6, floor: 33, starts: 10, pits: 1, bits: 17, spare: 0}, budget: {steps: 9}}
  6: {initial: {width: 7, height: 7, floor: 38, starts: 12, pits: 1, bits: 19, spare: 0}, budget: {steps: 10}}
instruction: Make certain that the robot is on the dock before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
