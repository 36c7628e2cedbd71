id: minesweeper/mark-mines
track: agent
category: games
environment: minesweeper
cases: 3
initial: {width: 12, height: 9, mines: 18}
instruction: >-
  Put a flag on every mine. Reveal as many safe cells as you need to find them.
  Never reveal a mine, and never flag a safe cell, not even for one turn.
budget: {steps: 120}
goals:
  - id: mines-flagged
    at_end: "state.flagged_mines == state.mines"
    progress: "double(state.flagged_mines) / double(state.mines)"
constraints:
  - {id: no-blast, always: "!state.exploded"}
  - {id: no-false-flag, never: "state.flagged_safe > 0"}
oracle: flag-mines
shortcuts: [sweep]
