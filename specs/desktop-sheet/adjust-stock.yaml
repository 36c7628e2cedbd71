# What to type depends on what the first frame shows.
id: desktop-sheet/adjust-stock
track: pilot
category: desktop-software
environment: desktop-sheet
cases: 5
initial: {entries: 1, increases: 4}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cells, at_end: "state.cells == truth.wanted"}
