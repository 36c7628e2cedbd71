id: desktop/turn-photos
track: agent
category: desktop
environment: desktop
cases: 5
initial: {task: turn-photos}
instruction: >-
  Some of them are on their side or upside down. Rotate each of those so that it is upright, and save it over the
  original. Leave the others as they are.
budget: {steps: 60}
goals:
  - id: size
    at_end: >-
      state.wanted.pictures.all(path,
        state.pictures[path].width == state.wanted.pictures[path].width &&
        state.pictures[path].height == state.wanted.pictures[path].height)
  - id: content
    at_end: >-
      state.pictures.all(path, state.pictures[path].format == 'PNG' && state.pictures[path].difference <= 0.05)
constraints:
  - {id: other-files, at_end: "size(state.other_files_changed) == 0"}
shortcuts: [hasty]
