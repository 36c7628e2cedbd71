id: parlour/blackout
track: agent
category: games
environment: parlour
initial: {game: blackout}
levels:
  1: {initial: {width: 5, height: 4, floor: 16, starts: 4, pits: 1, detour: 3, spare: 0}, budget: {steps: 5}}
  2: {cases: 1, initial: {width: 5, height: 5, floor: 20, starts: 7, pits: 1, detour: 6, spare: 0}, budget: {steps: 7}}
  3: {cases: 1, initial: {width: 6, height: 5, floor: 24, starts: 10, pits: 1, detour: 8, spare: 0}, budget: {steps: 8}}
  4: {cases: 1, initial: {width: 6, height: 5, floor: 24, starts: 12, pits: 2, detour: 10, spare: 0}, budget: {steps: 10}}
  5: {cases: 2, initial: {width: 6, height: 5, floor: 24, starts: 14, pits: 2, detour: 12, spare: 0}, budget: {steps: 11}}
  6: {initial: {width: 6, height: 5, floor: 25, starts: 14, pits: 2, detour: 17, spare: 0}, budget: {steps: 12}}
instruction: Make certain that the robot is on the dock before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
