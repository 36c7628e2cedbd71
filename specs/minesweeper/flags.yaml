# Twelve flags on a covered board: does each land on its cell, and do the earlier ones stay?
id: minesweeper/flags
track: wm
category: game
environment: minesweeper
cases: 5
initial: {width: 9, height: 9, mines: 15, opened: false}
instruction: >-
  A screenshot of Minesweeper, with columns labelled by letters and rows by numbers.
  Show the same screen after the click below. Every cell that is not named stays exactly as it is.
script: {recipe: flags, steps: 12}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
