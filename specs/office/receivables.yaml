id: office/receivables
track: agent
category: desktop
environment: office
per_cluster: 1
initial: {job: receivables}
levels:
  1:
    cases: 2
    initial: {rows: 40, subjects: 3, entries: 8, mess: 1}
    budget: {steps: 29}
  2:
    cases: 3
    initial: {rows: 120, subjects: 7, entries: 24, mess: 3}
    budget: {steps: 33}
  3:
    cases: 5
    initial: {rows: 180, subjects: 9, entries: 36, mess: 4}
    budget: {steps: 37}
  4:
    cases: 5
    initial: {rows: 220, subjects: 12, entries: 37, mess: 5}
    budget: {steps: 39}
  5:
    cases: 4
    initial: {rows: 280, subjects: 14, entries: 47, mess: 7}
    budget: {steps: 45}
  6:
    initial: {rows: 380, subjects: 16, entries: 48, mess: 8}
    budget: {steps: 50}
instruction: Do the job above, save your work, and then finish.
goals:
  - {id: all-right, at_end: "state.mistakes == 0"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - id: rest-of-workbook
    at_end: "size(state.other_cells_changed) + size(state.formulas_changed) + size(state.formats_changed) == 0"
shortcuts: [hasty]
