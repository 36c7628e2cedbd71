id: parlour/ice
track: agent
category: games
environment: parlour
initial: {game: crates, ice: true}
levels:
  1: {initial: {width: 6, height: 5, floor: 24, crates: 3, detour: 6, spare: 2}, budget: {steps: 8}}
  2: {cases: 1, initial: {width: 6, height: 6, floor: 29, crates: 4, detour: 11, spare: 0}, budget: {steps: 10}}
  3: {cases: 1, initial: {width: 7, height: 6, floor: 33, crates: 5, detour: 15, spare: 0}, budget: {steps: 13}}
  4: {cases: 1, initial: {width: 7, height: 6, floor: 33, crates: 6, detour: 18, spare: 0}, budget: {steps: 15}}
  5: {cases: 1, initial: {width: 7, height: 6, floor: 33, crates: 6, detour: 20, spare: 0}, budget: {steps: 18}}
  6: {initial: {width: 7, height: 6, floor: 33, crates: 7, detour: 26, spare: 0}, budget: {steps: 20}}
instruction: Slide every crate onto a pad before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
