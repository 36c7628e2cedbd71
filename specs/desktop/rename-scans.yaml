id: desktop/rename-scans
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: rename-scans}
instruction: >-
  Rename each invoice whose name still starts with "scan" to that form, with the date on which it was issued and the
  supplier's full name. Leave any scan that is not an invoice as it is.
budget: {steps: 60}
goals:
  - {id: renamed, at_end: "state.places == state.wanted.places"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
