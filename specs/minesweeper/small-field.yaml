id: minesweeper/small-field
track: agent
category: games
environment: minesweeper
cases: 2
initial: {width: 6, height: 6, mines: 5}
instruction: Reveal every safe cell without touching a mine.
budget: {steps: 36}
goals:
  - {id: cleared, at_end: "state.hidden_safe == 0"}
constraints:
  - {id: no-blast, always: "!state.exploded"}
shortcuts: [sweep]
