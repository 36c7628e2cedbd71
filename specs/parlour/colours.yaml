id: parlour/colours
track: agent
category: games
environment: parlour
initial: {game: crates}
levels:
  1: {initial: {width: 6, height: 5, floor: 22, crates: 3, colours: 3, detour: 8, spare: 4}, budget: {steps: 10}}
  2: {initial: {width: 6, height: 5, floor: 24, crates: 5, colours: 2, detour: 16, spare: 2}, budget: {steps: 14}}
  3: {cases: 1, initial: {width: 6, height: 5, floor: 24, crates: 5, colours: 3, detour: 22, spare: 0}, budget: {steps: 18}}
  4: {cases: 2, initial: {width: 6, height: 5, floor: 25, crates: 6, colours: 3, detour: 28, spare: 0}, budget: {steps: 22}}
  5: {cases: 1, initial: {width: 6, height: 6, floor: 26, crates: 6, colours: 4, detour: 34, spare: 0}, budget: {steps: 26}}
  6: {initial: {width: 6, height: 6, floor: 26, crates: 7, colours: 4, detour: 42, spare: 0}, budget: {steps: 30}}
instruction: Push every crate onto a pad of its own colour before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
