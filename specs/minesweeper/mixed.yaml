# All three actions on a game in progress.
id: minesweeper/mixed
track: wm
category: game
environment: minesweeper
cases: 5
initial: {width: 10, height: 8, mines: 12}
instruction: >-
  A screenshot of Minesweeper, with columns labelled by letters and rows by numbers.
  Show the same screen after the click below. Every cell that is not named stays exactly as it is.
script: {recipe: mixed, steps: 8, up_to: 12}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
