id: parlour/blackout
track: agent
category: games
environment: parlour
initial: {game: blackout}
levels:
  1: {initial: {width: 5, height: 4, floor: 16, starts: 4, pits: 1, detour: 3, spare: 0}, budget: {steps: 5}}
  2: {cases: 1, initial: {width: 6, height: 5, floor: 24, starts: 10, pits: 1, detour: 8, spare: 0}, budget: {steps: 8}}
  3: {initial: {width: 7, height: 6, floor: 32, starts: 18, pits: 2, detour: 12, spare: 0, effort: 3}, budget: {steps: 12}}
  4: {initial: {width: 7, height: 6, floor: 32, starts: 18, pits: 2, detour: 14, spare: 0, effort: 4}, budget: {steps: 12}}
  5: {initial: {width: 7, height: 6, floor: 32, starts: 18, pits: 2, detour: 17, spare: 0, effort: 9}, budget: {steps: 13}}
  6: {initial: {width: 7, height: 6, floor: 32, starts: 18, pits: 2, detour: 20, spare: 0, effort: 12}, budget: {steps: 14}}
instruction: Make certain that the robot is on the dock before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
