id: desktop/prune-drafts
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: prune-drafts}
instruction: >-
  In each of those folders, delete the old versions of each document. Keep the one with the highest version number,
  and any that has "signed" in its name.
budget: {steps: 50}
goals:
  - {id: pruned, at_end: "state.places == state.wanted.places"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
