id: parlour/ice
track: agent
category: games
environment: parlour
initial: {game: crates, ice: true}
levels:
  1: {initial: {width: 6, height: 5, floor: 24, crates: 3, detour: 6, spare: 2}, budget: {steps: 8}}
  2: {cases: 1, initial: {width: 7, height: 6, floor: 33, crates: 6, detour: 18, spare: 0}, budget: {steps: 15}}
  3: {initial: {width: 7, height: 7, floor: 38, crates: 7, detour: 23, spare: 0, effort: 2}, budget: {steps: 20}}
  4: {initial: {width: 7, height: 7, floor: 38, crates: 7, detour: 26, spare: 0, effort: 4}, budget: {steps: 20}}
  5: {initial: {width: 7, height: 7, floor: 38, crates: 7, detour: 29, spare: 0, effort: 5}, budget: {steps: 22}}
  6: {initial: {width: 7, height: 7, floor: 38, crates: 7, detour: 36, spare: 0, effort: 9}, budget: {steps: 24}}
instruction: Slide every crate onto a pad before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
