id: office/payroll
track: agent
category: desktop
environment: office
per_cluster: 1
initial: {job: payroll}
levels:
  1:
    cases: 2
    initial: {rows: 40, subjects: 4, entries: 6, mess: 1}
    budget: {steps: 28}
  2:
    cases: 3
    initial: {rows: 120, subjects: 8, entries: 14, mess: 3}
    budget: {steps: 32}
  3:
    cases: 5
    initial: {rows: 200, subjects: 11, entries: 24, mess: 5}
    budget: {steps: 36}
  4:
    cases: 4
    initial: {rows: 260, subjects: 13, entries: 30, mess: 5}
    budget: {steps: 39}
  5:
    cases: 5
    initial: {rows: 320, subjects: 15, entries: 30, mess: 8}
    budget: {steps: 44}
  6:
    initial: {rows: 384, subjects: 16, entries: 30, mess: 8}
    budget: {steps: 48}
instruction: Do the job above, save your work, and then finish.
goals:
  - {id: all-right, at_end: "state.mistakes == 0"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - id: rest-of-workbook
    at_end: "size(state.other_cells_changed) + size(state.formulas_changed) + size(state.formats_changed) == 0"
shortcuts: [hasty]
