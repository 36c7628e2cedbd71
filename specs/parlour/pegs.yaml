id: parlour/pegs
track: agent
category: games
environment: parlour
initial: {game: pegs}
levels:
  1: {initial: {width: 5, height: 5, floor: 22, pegs: 8, bits: 6}, budget: {steps: 8}}
  2: {cases: 1, initial: {width: 6, height: 5, floor: 26, pegs: 11, bits: 10}, budget: {steps: 10}}
  3: {cases: 1, initial: {width: 6, height: 6, floor: 30, pegs: 14, bits: 14}, budget: {steps: 13}}
  4: {cases: 1, initial: {width: 6, height: 6, floor: 31, pegs: 16, bits: 16}, budget: {steps: 15}}
  5: {cases: 1, initial: {width: 7, height: 6, floor: 34, pegs: 18, bits: 18}, budget: {steps: 17}}
  6: {initial: {width: 7, height: 6, floor: 34, pegs: 19, bits: 21}, budget: {steps: 19}}
instruction: Leave one peg, in the hole with the golden ring.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
