# Flags come and go: does taking one off undo that flag alone?
id: minesweeper/unflags
track: wm
category: game
environment: minesweeper
cases: 5
initial: {width: 9, height: 9, mines: 10}
instruction: >-
  A screenshot of Minesweeper, with columns labelled by letters and rows by numbers.
  Show the same screen after the click below. Every cell that is not named stays exactly as it is.
script: {recipe: unflags, steps: 6, up_to: 12}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
