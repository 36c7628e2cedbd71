id: desktop/list-overdue
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: list-overdue}
instruction: >-
  Make a text file that lists the loans that have not been returned and were due before the cut-off date. A loan that
  was extended is due on its new date. Give only their numbers, such as L1234, one on each line, starting with the one
  that was due first.
budget: {steps: 40}
goals:
  - {id: listed, at_end: "state.lines == state.wanted.lines"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
