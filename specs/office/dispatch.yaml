id: office/dispatch
track: agent
category: desktop
environment: office
per_cluster: 1
initial: {job: dispatch}
levels:
  1:
    cases: 2
    initial: {rows: 40, subjects: 4, entries: 14, mess: 1}
    budget: {steps: 28}
  2:
    cases: 3
    initial: {rows: 120, subjects: 7, entries: 40, mess: 3}
    budget: {steps: 32}
  3:
    cases: 5
    initial: {rows: 180, subjects: 10, entries: 58, mess: 5}
    budget: {steps: 37}
  4:
    cases: 5
    initial: {rows: 240, subjects: 12, entries: 68, mess: 7}
    budget: {steps: 40}
  5:
    cases: 4
    initial: {rows: 300, subjects: 14, entries: 76, mess: 8}
    budget: {steps: 45}
  6:
    initial: {rows: 400, subjects: 15, entries: 78, mess: 8}
    budget: {steps: 50}
instruction: Do the job above, save your work, and then finish.
goals:
  - {id: all-right, at_end: "state.mistakes == 0"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - id: rest-of-workbook
    at_end: "size(state.other_cells_changed) + size(state.formulas_changed) + size(state.formats_changed) == 0"
shortcuts: [hasty]
