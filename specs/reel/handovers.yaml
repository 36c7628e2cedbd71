id: reel/handovers
track: agent
category: sequencing
environment: reel
cases: 17
initial:
  world: tabletop
  moves: {pick_up: 3, hand_over: 4, put_down: 2, move: 0.5}
  kinship: twins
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
shortcuts: [by-letter, by-size]
