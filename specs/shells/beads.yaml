id: shells/beads
track: agent
category: sequencing
environment: shells
initial:
  things: beads
  layout: ring
  moves: [give]
levels:
  1:
    cases: 1
    initial: {places: 6, kinds: 5, clips: 8, glimpses: 2, orbit: 60, search: [10, 18]}
  2:
    cases: 3
    initial: {fewest: 2, places: 8, kinds: 4, clips: 9, glimpses: 1, orbit: 180, landmarks: 2, search: [19, 34]}
  3:
    cases: 5
    initial: {fewest: 4, places: 8, kinds: 4, clips: 10, glimpses: 1, orbit: 180, landmarks: 2, search: [35, 60]}
  4:
    cases: 4
    initial: {fewest: 6, places: 8, kinds: 4, clips: 10, glimpses: 1, orbit: 180, landmarks: 1, search: [61, 110]}
  5:
    cases: 4
    initial: {fewest: 7, places: 8, kinds: 4, clips: 11, glimpses: 1, orbit: 180, landmarks: 1, handheld: true, search: [111, 240]}
  6:
    initial: {fewest: 9, places: 8, kinds: 4, clips: 12, glimpses: 1, orbit: 180, landmarks: 1, handheld: true, search: [241, 4000]}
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
