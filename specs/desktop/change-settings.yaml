id: desktop/change-settings
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: change-settings}
instruction: >-
  Make the changes that the review approved, as it approved them. Leave the rest of the file as it is.
budget: {steps: 50}
goals:
  - id: changed
    at_end: >-
      state.lines.all(path, state.lines[path].map(line, line.replace(' ', '')) ==
        state.wanted.lines[path].map(line, line.replace(' ', '')))
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
