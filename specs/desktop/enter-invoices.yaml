id: desktop/enter-invoices
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: enter-invoices}
instruction: >-
  Some rows of the ledger lack their due date and their total. Fill in both from the invoices, with dates as
  YYYY-MM-DD and totals including tax. Where an invoice was revised, use its latest revision. Change no other cell.
budget: {steps: 65}
goals:
  - {id: entered, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
