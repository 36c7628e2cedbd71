# Outside the 150 cases: it needs no simulator.
id: minesweeper/flag-cells
track: pilot
category: minesweeper
environment: minesweeper
cases: 5
actions: right-click
initial: {opened: false, flags: 3}
instruction: Do what is asked above, and flag no other cell. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: flagged, at_end: "state.cells.all(cell, state.cells[cell] == (cell in truth.wanted ? 'flag' : 'hidden'))"}
oracle: errand
