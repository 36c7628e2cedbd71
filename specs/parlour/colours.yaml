id: parlour/colours
track: agent
category: games
environment: parlour
initial: {game: crates}
levels:
  1: {initial: {width: 6, height: 5, floor: 22, crates: 3, colours: 3, detour: 6, spare: 6}, budget: {steps: 12}}
  2: {initial: {width: 6, height: 5, floor: 23, crates: 4, colours: 2, detour: 12, spare: 4}, budget: {steps: 16}}
  3: {cases: 1, initial: {width: 6, height: 5, floor: 24, crates: 5, colours: 2, detour: 18, spare: 2}, budget: {steps: 20}}
  4: {cases: 2, initial: {width: 6, height: 5, floor: 24, crates: 5, colours: 3, detour: 24, spare: 2}, budget: {steps: 24}}
  5: {cases: 1, initial: {width: 6, height: 6, floor: 26, crates: 6, colours: 3, detour: 28, spare: 0}, budget: {steps: 26}}
  6: {initial: {width: 6, height: 6, floor: 26, crates: 6, colours: 4, detour: 34, spare: 0}, budget: {steps: 30}}
instruction: Push every crate onto a pad of its own colour before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
