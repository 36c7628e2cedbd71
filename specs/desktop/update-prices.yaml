id: desktop/update-prices
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: update-prices}
instruction: >-
  Bring the prices on the sheet Current into line with the whole of that notice. Change no other cell.
budget: {steps: 60}
goals:
  - {id: updated, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
