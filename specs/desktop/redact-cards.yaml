id: desktop/redact-cards
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: redact-cards}
instruction: >-
  Hide what the members want hidden, by covering that value on their card with a filled rectangle of one colour, at
  most 15 pixels larger than the value on any side. Save each card over the original. Everything else must stay as it
  is.
budget: {steps: 45}
goals:
  - id: hidden
    at_end: >-
      state.pictures.all(path, cel.bind(found, state.pictures[path],
        found.format == 'PNG' && found.covered >= 0.995 && found.difference <= 0.02))
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
