id: shells/arrows
track: agent
category: sequencing
environment: shells
initial:
  things: pointers
  layout: ring
  moves: [turn]
levels:
  1:
    cases: 2
    initial: {places: 6, kinds: 4, clips: 8, glimpses: 2, orbit: 60, search: [12, 30]}
  2:
    cases: 2
    initial: {places: 8, kinds: 4, clips: 11, glimpses: 1, orbit: 180, landmarks: 2, search: [200, 900]}
  3:
    cases: 4
    initial: {places: 8, kinds: 4, clips: 13, glimpses: 1, orbit: 180, landmarks: 2, search: [2500, 9000]}
  4:
    cases: 5
    initial: {places: 8, kinds: 4, clips: 14, glimpses: 1, orbit: 180, landmarks: 1, search: [10000, 30000]}
  5:
    cases: 4
    initial: {places: 8, kinds: 4, clips: 15, glimpses: 1, orbit: 180, landmarks: 1, handheld: true, search: [32000, 120000]}
  6:
    initial: {places: 8, kinds: 4, clips: 16, glimpses: 1, orbit: 180, landmarks: 1, handheld: true, search: [130000, 2000000]}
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
