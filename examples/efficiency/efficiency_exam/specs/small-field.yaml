id: efficiency/small-field
track: efficiency
category: puzzles
environment: minesweeper
cases: 2
initial: {width: 6, height: 6, mines: 5}
instruction: Reveal every safe cell without touching a mine, in at most 20 turns if you can.
budget: {steps: 36}
par: 20
goals:
  - {id: cleared, at_end: "state.hidden_safe == 0"}
constraints:
  - {id: no-blast, always: "!state.exploded"}
