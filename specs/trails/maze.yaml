id: trails/maze
track: agent
category: sequencing
environment: trails
per_cluster: 1
initial: {board: maze}
levels:
  1: {cases: 9, initial: {size: [15, 9], length: 28, clips: 6}}
  2: {cases: 13, initial: {size: [32, 19], length: 100, clips: 12}}
  3: {cases: 21, initial: {size: [41, 23], length: 150, clips: 14}}
  4: {cases: 21, initial: {size: [48, 26], length: 190, clips: 14}}
  5: {cases: 21, initial: {size: [54, 28], length: 225, clips: 14}}
  6: {initial: {size: [54, 28], length: 270, clips: 14}}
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
shortcuts: [by-letter, by-size, nearest]
