id: desktop/scale-images
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: scale-images}
instruction: >-
  For each picture of that page, scale its original in Website/Originals to the width that its slot has now, keeping
  its proportions. Save it under the same name in Website/Upload. The originals must stay as they are.
budget: {steps: 70}
goals:
  - id: size
    at_end: >-
      state.wanted.pictures.all(path,
        math.abs(state.pictures[path].width - state.wanted.pictures[path].width) <= 1 &&
        math.abs(state.pictures[path].height - state.wanted.pictures[path].height) <= 1)
  - id: content
    at_end: >-
      state.pictures.all(path, state.pictures[path].format == 'PNG' && state.pictures[path].difference <= 0.1)
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
