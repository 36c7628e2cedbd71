id: minesweeper/clear-field
track: agent
category: games
environment: minesweeper
cases: 5
initial: {width: 9, height: 9, mines: 10}
instruction: Reveal every safe cell without touching a mine.
allowed: [reveal, flag, unflag]
budget: {steps: 80}
goals:
  - {id: cleared, at_end: "state.hidden_safe == 0", progress: "state.cleared_share"}
constraints:
  - {id: no-blast, always: "!state.exploded"}
evidence: state
shortcuts: [sweep]
