id: meadow/forage
track: agent
category: meadow
environment: ../meadow.py:Meadow
cases: 60
instruction: Eat every berry, and keep out of the ponds.
budget: {steps: 10}
goals:
  - {id: eaten, at_end: "state.eaten_share == 1.0", progress: "state.eaten_share"}
constraints:
  - {id: dry, never: "state.has_sunk"}
