# One click uncovers many cells: do all of them change, and no others?
id: minesweeper/openings
track: wm
category: game
environment: minesweeper
cases: 5
initial: {width: 12, height: 9, mines: 18, opened: false}
instruction: >-
  A screenshot of Minesweeper, with columns labelled by letters and rows by numbers.
  Show the same screen after the click below. Every cell that is not named stays exactly as it is.
script: {recipe: openings, steps: 6, up_to: 9}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
