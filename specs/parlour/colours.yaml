id: parlour/colours
track: agent
category: games
environment: parlour
initial: {game: crates}
levels:
  1: {initial: {width: 6, height: 5, floor: 22, crates: 3, colours: 3, detour: 8, spare: 4}, budget: {steps: 10}}
  2: {cases: 1, initial: {width: 6, height: 5, floor: 24, crates: 5, colours: 3, detour: 22, spare: 0}, budget: {steps: 18}}
  3: {initial: {width: 7, height: 6, floor: 28, crates: 7, colours: 4, detour: 40, spare: 0, effort: 3}, budget: {steps: 28}}
  4: {initial: {width: 7, height: 6, floor: 28, crates: 7, colours: 4, detour: 46, spare: 0, effort: 4}, budget: {steps: 30}}
  5: {initial: {width: 7, height: 6, floor: 28, crates: 7, colours: 4, detour: 52, spare: 0, effort: 5}, budget: {steps: 32}}
  6: {initial: {width: 7, height: 6, floor: 28, crates: 7, colours: 4, detour: 60, spare: 0, effort: 7}, budget: {steps: 36}}
instruction: Push every crate onto a pad of its own colour before your moves run out.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
