id: desktop/count-stock
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: count-stock}
instruction: >-
  Fill in the column Counted with the number of units of each item in all the aisles together. Change no other cell.
budget: {steps: 60}
goals:
  - {id: counted, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
