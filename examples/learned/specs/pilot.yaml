id: meadow/forage-inside
track: pilot
category: meadow
environment: ../meadow.py:Meadow
cases: 20
instruction: Eat every berry, and keep out of the ponds.
budget: {steps: 10}
goals:
  - id: eaten
    at_end: "state.cells.all(cell, state.cells[cell] != 'berry') && state.cells.exists(cell, state.cells[cell] == 'chick')"
constraints:
  - {id: dry, never: "state.cells.exists(cell, state.cells[cell] == 'splash')"}
