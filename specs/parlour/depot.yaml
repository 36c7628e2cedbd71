id: parlour/depot
track: agent
category: games
environment: parlour
initial: {game: crates}
levels:
  1: {cases: 1, initial: {width: 6, height: 5, floor: 22, crates: 3, detour: 6, spare: 6}, budget: {steps: 12}}
  2: {cases: 1, initial: {width: 6, height: 6, floor: 26, crates: 4, detour: 12, spare: 4}, budget: {steps: 16}}
  3: {cases: 1, initial: {width: 6, height: 6, floor: 27, crates: 5, detour: 16, spare: 2}, budget: {steps: 20}}
  4: {cases: 1, initial: {width: 7, height: 6, floor: 29, crates: 6, detour: 20, spare: 2}, budget: {steps: 24}}
  5: {cases: 1, initial: {width: 7, height: 6, floor: 30, crates: 6, detour: 24, spare: 0}, budget: {steps: 26}}
  6: {initial: {width: 7, height: 6, floor: 31, crates: 7, detour: 30, spare: 0}, budget: {steps: 30}}
instruction: Push every crate onto a pad before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
