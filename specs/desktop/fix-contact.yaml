id: desktop/fix-contact
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: fix-contact}
instruction: >-
  Enter that person's new town, spelt exactly as it is here. Change no other cell.
budget: {steps: 30}
goals:
  - {id: corrected, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
