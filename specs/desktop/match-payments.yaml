id: desktop/match-payments
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: match-payments}
instruction: >-
  Fill in the column Paid with what each member has paid, by the statement. A payment belongs to the member whose
  reference it bears, whoever sent it. Add up instalments, take off what was returned, and enter 0 where that leaves
  nothing. Change no other cell.
budget: {steps: 45}
goals:
  - {id: matched, at_end: "state.cells == state.wanted.cells"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - {id: other-cells, at_end: "size(state.other_cells_changed) == 0"}
shortcuts: [hasty]
