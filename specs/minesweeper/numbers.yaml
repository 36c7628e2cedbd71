# Single cells are revealed: is the stated number drawn, in the right cell?
id: minesweeper/numbers
track: wm
category: game
environment: minesweeper
cases: 5
initial: {width: 9, height: 9, mines: 12}
instruction: >-
  A screenshot of Minesweeper, with columns labelled by letters and rows by numbers.
  Show the same screen after the click below. Every cell that is not named stays exactly as it is.
script: {recipe: numbers, steps: 6, up_to: 10}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
