id: desktop/collect-photos
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: collect-photos}
instruction: >-
  Make the new folder, and copy into it, under the same names, just the photos that are rated high enough and whose
  permission is "yes". The originals stay where they are.
budget: {steps: 45}
goals:
  - {id: collected, at_end: "state.places == state.wanted.places"}
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
