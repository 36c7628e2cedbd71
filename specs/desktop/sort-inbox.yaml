id: desktop/sort-inbox
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: sort-inbox}
instruction: >-
  File the papers in the inbox as the note says.
budget: {steps: 80}
goals:
  - {id: filed, at_end: "state.places == state.wanted.places"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
