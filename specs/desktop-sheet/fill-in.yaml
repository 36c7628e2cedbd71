# Numbers are given outright.
id: desktop-sheet/fill-in
track: pilot
category: desktop-software
environment: desktop-sheet
cases: 5
initial: {entries: 4, clearings: 1}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cells, at_end: "state.cells == truth.wanted"}
