id: office/expenses
track: agent
category: desktop
environment: office
per_cluster: 1
initial: {job: expenses}
levels:
  1:
    cases: 2
    initial: {rows: 40, subjects: 2, entries: 9, mess: 1}
    budget: {steps: 27}
  2:
    cases: 3
    initial: {rows: 80, subjects: 4, entries: 31, mess: 3}
    budget: {steps: 34}
  3:
    cases: 4
    initial: {rows: 100, subjects: 5, entries: 52, mess: 4}
    budget: {steps: 40}
  4:
    cases: 5
    initial: {rows: 120, subjects: 7, entries: 62, mess: 5}
    budget: {steps: 44}
  5:
    cases: 5
    initial: {rows: 140, subjects: 8, entries: 73, mess: 6}
    budget: {steps: 47}
  6:
    initial: {rows: 340, subjects: 9, entries: 80, mess: 8}
    budget: {steps: 60}
instruction: Do the job above, save your work, and then finish.
goals:
  - {id: all-right, at_end: "state.mistakes == 0"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
  - id: rest-of-workbook
    at_end: "size(state.other_cells_changed) + size(state.formulas_changed) + size(state.formats_changed) == 0"
shortcuts: [hasty]
