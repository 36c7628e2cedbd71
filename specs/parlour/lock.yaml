id: parlour/lock
track: agent
category: games
environment: parlour
initial: {game: lock, digits: 6}
levels:
  1: {cases: 1, initial: {wheels: 4, codes: 6, bits: 4}, budget: {steps: 4}}
  2: {initial: {wheels: 5, codes: 9, bits: 9}, budget: {steps: 4}}
  3: {initial: {wheels: 6, codes: 14, bits: 13}, budget: {steps: 4}}
  4: {initial: {wheels: 6, codes: 15, bits: 14, effort: 2}, budget: {steps: 4}}
  5: {initial: {wheels: 6, codes: 16, bits: 15, effort: 4}, budget: {steps: 4}}
  6: {initial: {wheels: 6, codes: 17, bits: 16, effort: 4}, budget: {steps: 4}}
instruction: Open the lock.
goals:
  - {id: won, at_end: "state.outcome == 'won'"}
shortcuts: [greedy]
