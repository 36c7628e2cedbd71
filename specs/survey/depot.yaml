id: survey/depot
track: agent
category: navigation
environment: survey
per_cluster: 6
initial: {setting: depot}
levels:
  1:
    cases: 12
    initial: {floors: 1, rooms: 9, loops: 3,
      landmark: furniture, parts: 4, layouts: 8, differences: 2, paints: 6, shut_doors: false, take: 8,
      gates: 0, margin: 0.06, slant: 10}
  2:
    cases: 12
    initial: {floors: 1, rooms: 11, loops: 4,
      landmark: furniture, parts: 5, layouts: 2, differences: 2, paints: 2, shut_doors: false, take: 2,
      gates: 0.5, margin: 0.035, slant: 30}
  3:
    cases: 24
    initial: {floors: 1, rooms: 14, loops: 5,
      landmark: tube, parts: 14, layouts: 4, differences: 2, paints: 1, shut_doors: true, take: 3,
      gates: 0.8, margin: 0.018, slant: 35}
  4:
    cases: 24
    initial: {floors: 1, rooms: 16, loops: 6,
      landmark: tube, parts: 17, layouts: 2, differences: 2, paints: 1, shut_doors: true, take: 2,
      gates: 0.8, margin: 0.016, slant: 40}
  5:
    cases: 24
    initial: {floors: 1, rooms: 19, loops: 8,
      landmark: tube, parts: 20, layouts: 1, differences: 2, paints: 1, shut_doors: true, take: 1,
      gates: 0.9, margin: 0.015, slant: 40}
  6:
    initial: {floors: 1, rooms: 24, loops: 9,
      landmark: tube, parts: 20, layouts: 1, differences: 1, paints: 1, shut_doors: true, take: 1,
      gates: 1, margin: 0.014, slant: 40}
instruction: >-
  Give each of the four bodies a route from its start to its goal, or an empty list if it has none. A route lists the
  passages in order, each with the side from which the body enters it: ["7A", "12B"] goes through passage 7 from side A
  to side B, and then through passage 12 from side B to side A. Any route that the body can take is right.
budget: {steps: 1}
goals:
  - id: decisions
    at_end: "state.reachable.all(body, (size(answer[body]) > 0) == state.reachable[body])"
  - id: routes-join
    at_end: >-
      state.reachable.all(body, cel.bind(route, answer[body], size(route) == 0 || (route.all(side, side in state.room)
        && route.map(side, state.room[side]) + [state.goal[body]]
        == [state.start[body]] + route.map(side, state.beyond[side]))))
  - id: bodies-fit
    at_end: "state.reachable.all(body, answer[body].all(side, side in state.passable[body]))"
metrics:
  feasibility_errors: >-
    answer == null ? 4 : size(state.reachable.filter(body, (size(answer[body]) > 0) != state.reachable[body]))
  broken_routes: >-
    answer == null ? null :
    size(state.reachable.filter(body, cel.bind(route, answer[body], size(route) > 0 && !(route.all(side, side in state.room)
      && route.map(side, state.room[side]) + [state.goal[body]]
      == [state.start[body]] + route.map(side, state.beyond[side])))))
  impassable_edges: >-
    answer == null ? null :
    size(state.reachable.map(body, answer[body].filter(side, !(side in state.passable[body]))).flatten())
shortcuts: [nobody, shortest, cautious, hopeful]
