id: survey/ruin
track: agent
category: navigation
environment: survey
per_cluster: 6
initial: {setting: ruin, margin: 0.05, slant: 20}
levels:
  1: {cases: 6, initial: {size: [15, 9], rooms: 6, loops: 2, margin: 0.06, slant: 10}}
  2: {cases: 12, initial: {size: [22, 13], rooms: 8, loops: 3}}
  3: {cases: 24, initial: {size: [29, 17], rooms: 10, loops: 4}}
  4: {cases: 24, initial: {size: [38, 22], rooms: 13, loops: 5}}
  5: {cases: 24, initial: {size: [46, 26], rooms: 16, loops: 6}}
  6: {initial: {size: [56, 30], rooms: 23, loops: 6}}
instruction: >-
  Give each of the four bodies a route from its start to its goal, or an empty list if it has none. A route lists, in
  order, the numbers of all the doorways that the body goes through. Any route that the body can take is right.
budget: {steps: 1}
goals:
  - id: decisions
    at_end: "state.reachable.all(body, (size(answer[body]) > 0) == state.reachable[body])"
  - id: routes-join
    at_end: >-
      state.reachable.all(body, answer[body].all(way, string(way) in state.joins) && cel.bind(stops,
        [[state.start[body]]] + answer[body].map(way, state.joins[string(way)]) + [[state.goal[body]]],
        lists.range(size(answer[body])).all(i,
          [0, 1].exists(side, stops[i + 1][side] in stops[i] && stops[i + 1][1 - side] in stops[i + 2]))))
  - id: bodies-fit
    at_end: "state.reachable.all(body, answer[body].all(way, way in state.passable[body]))"
metrics:
  feasibility_errors: >-
    answer == null ? 4 : size(state.reachable.filter(body, (size(answer[body]) > 0) != state.reachable[body]))
  broken_routes: >-
    answer == null ? null :
    size(state.reachable.filter(body, !(answer[body].all(way, string(way) in state.joins) && cel.bind(stops,
      [[state.start[body]]] + answer[body].map(way, state.joins[string(way)]) + [[state.goal[body]]],
      lists.range(size(answer[body])).all(i,
        [0, 1].exists(side, stops[i + 1][side] in stops[i] && stops[i + 1][1 - side] in stops[i + 2]))))))
  impassable_edges: >-
    answer == null ? null :
    size(state.reachable.map(body, answer[body].filter(way, !(way in state.passable[body]))).flatten())
shortcuts: [nobody, shortest, cautious, hopeful]
