id: desktop/line-totals
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: line-totals}
instruction: >-
  Fill in the column Total for every order: its quantity times the product's price on the sheet Prices, less any
  discount. Values and formulas are both fine. Change no other cell.
budget: {steps: 40}
goals:
  - {id: totalled, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
