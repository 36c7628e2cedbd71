id: desktop/rename-term
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: rename-term}
instruction: >-
  Change the product's name in each chapter. Longer names that only contain it, and web addresses, must stay as they
  are, and so must the copy in Manual/Released.
budget: {steps: 90}
goals:
  - {id: renamed, at_end: "state.lines == state.wanted.lines"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
