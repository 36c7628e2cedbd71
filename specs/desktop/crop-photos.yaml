id: desktop/crop-photos
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: crop-photos}
instruction: >-
  Crop each photo whose crop is approved, and save it over the original. Left and Top are in pixels from the photo's
  top left corner. Each of the four numbers may be out by 3 pixels. Leave the other photos as they are.
budget: {steps: 50}
goals:
  - id: size
    at_end: >-
      state.wanted.pictures.all(path,
        math.abs(state.pictures[path].width - state.wanted.pictures[path].width) <= 3 &&
        math.abs(state.pictures[path].height - state.wanted.pictures[path].height) <= 3)
  - id: content
    at_end: >-
      state.pictures.all(path, cel.bind(found, state.pictures[path],
        found.format == 'PNG' && found.shift <= 3 && found.difference <= 0.05))
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
