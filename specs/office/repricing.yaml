id: office/repricing
track: agent
category: desktop
environment: office
per_cluster: 1
initial: {job: repricing}
levels:
  1:
    cases: 2
    initial: {rows: 40, subjects: 2, entries: 4, mess: 2}
    budget: {steps: 30}
  2:
    cases: 2
    initial: {rows: 100, subjects: 3, entries: 8, mess: 4}
    budget: {steps: 35}
  3:
    cases: 5
    initial: {rows: 120, subjects: 3, entries: 12, mess: 5}
    budget: {steps: 39}
  4:
    cases: 5
    initial: {rows: 140, subjects: 4, entries: 14, mess: 7}
    budget: {steps: 43}
  5:
    cases: 5
    initial: {rows: 180, subjects: 4, entries: 16, mess: 8}
    budget: {steps: 46}
  6:
    initial: {rows: 380, subjects: 3, entries: 16, mess: 8}
    budget: {steps: 56}
instruction: Do the job above, save your work, and then finish.
goals:
  - {id: all-right, at_end: "state.mistakes == 0"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - id: rest-of-workbook
    at_end: "size(state.other_cells_changed) + size(state.formulas_changed) + size(state.formats_changed) == 0"
shortcuts: [hasty]
