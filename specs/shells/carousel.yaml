id: shells/carousel
track: agent
category: sequencing
environment: shells
initial:
  things: shapes
  layout: ring
  moves: [circle-of-four, swap]
  same_start: true
levels:
  1:
    cases: 2
    initial: {places: 5, kinds: 5, clips: 6, glimpses: 2, orbit: 0, search: [7, 14]}
  2:
    cases: 2
    initial: {places: 6, kinds: 5, clips: 8, glimpses: 2, orbit: 60, search: [15, 30]}
  3:
    cases: 4
    initial: {places: 7, kinds: 5, clips: 9, glimpses: 1, orbit: 180, search: [40, 90]}
  4:
    cases: 5
    initial: {places: 8, kinds: 4, clips: 10, glimpses: 1, orbit: 180, landmarks: 2, search: [110, 250]}
  5:
    cases: 4
    initial: {places: 8, kinds: 4, clips: 10, glimpses: 1, orbit: 180, landmarks: 1, search: [300, 700]}
  6:
    initial: {places: 8, kinds: 4, clips: 12, glimpses: 1, orbit: 180, landmarks: 1, search: [800, 4000]}
instruction: Assign every clip to its task, and put each task's clips in order.
budget: {steps: 1}
goals:
  - {id: exact, at_end: "state.tasks.all(task, answer[task] == state.tasks[task])"}
metrics:
  assignment_errors: >-
    size(state.position.filter(clip, answer == null ||
      state.tasks.exists(task, (clip in answer[task]) != (clip in state.tasks[task]))))
  order_errors: >-
    answer == null ? null :
    size(state.tasks.map(task, cel.bind(own, answer[task].filter(clip, clip in state.tasks[task]),
      lists.range(size(own)).map(i,
        own.slice(0, i).filter(clip, state.position[clip] > state.position[own[i]])))).flatten(2))
shortcuts: [by-letter, by-size, first-fit]
