id: minesweeper-window/take-over
track: agent
category: games
environment: minesweeper-window
cases: 4
initial: {width: 12, height: 9, mines: 18, right_flags: 4, wrong_flags: 2}
instruction: >-
  Reveal every safe cell without touching a mine. Some of the flags that were left are wrong.
  Those that are right must still be there at the end. You need not add any.
budget: {steps: 145}
goals:
  - {id: cleared, at_end: "state.hidden_safe == 0"}
constraints:
  - {id: no-blast, always: "!state.exploded"}
  - {id: right-flags-kept, at_end: "start.right_flags.all(cell, cell in state.right_flags)"}
metrics: {cleared_share: "state.cleared_share"}
shortcuts: [trusting]
