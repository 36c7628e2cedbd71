# Cells are named by what they hold, and two change places.
id: desktop-sheet/tidy-up
track: pilot
category: desktop-software
environment: desktop-sheet
cases: 5
initial: {entries: 0, increases: 1, clearings: 2, swaps: 1}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cells, at_end: "state.cells == truth.wanted"}
