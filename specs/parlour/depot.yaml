id: parlour/depot
track: agent
category: games
environment: parlour
initial: {game: crates}
levels:
  1: {cases: 1, initial: {width: 6, height: 5, floor: 23, crates: 4, detour: 8, spare: 4}, budget: {steps: 10}}
  2: {initial: {width: 7, height: 6, floor: 31, crates: 6, detour: 20, spare: 0}, budget: {steps: 18}}
  3: {initial: {width: 7, height: 7, floor: 35, crates: 8, detour: 30, spare: 0, effort: 3}, budget: {steps: 24}}
  4: {initial: {width: 7, height: 7, floor: 35, crates: 8, detour: 36, spare: 0, effort: 4}, budget: {steps: 26}}
  5: {initial: {width: 7, height: 7, floor: 35, crates: 8, detour: 42, spare: 0, effort: 5}, budget: {steps: 28}}
  6: {initial: {width: 7, height: 7, floor: 35, crates: 8, detour: 50, spare: 0, effort: 7}, budget: {steps: 32}}
instruction: Push every crate onto a pad before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
