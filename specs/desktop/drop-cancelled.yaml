id: desktop/drop-cancelled
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: drop-cancelled}
instruction: >-
  Read all the messages, and delete the row of each booking that its holder wants cancelled. Keep every other row as
  it is.
budget: {steps: 55}
goals:
  - {id: dropped, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
