id: tour/two-floors
track: agent
category: navigation
environment: tour
cases: 114
per_cluster: 6
initial: {floors: 2}
instruction: >-
  For each of the five bodies, say whether it can get from the start to the goal. If it can, give a route:
  the places in order, from the start to the goal. Any route that it can take is right.
budget: {steps: 1}
goals:
  - id: decisions
    at_end: "state.reachable.all(body, answer[body].reachable == state.reachable[body])"
  - id: endpoints
    at_end: >-
      state.reachable.all(body, !answer[body].reachable || cel.bind(route, answer[body].route,
        size(route) > 1 && route[0] == state.start && route[size(route) - 1] == state.goal))
  - id: edges-passable
    at_end: >-
      state.reachable.all(body, !answer[body].reachable || cel.bind(route, answer[body].route,
        lists.range(size(route)).all(i, i == 0 || [route[i - 1], route[i]] in state.passable[body])))
metrics:
  feasibility_errors: >-
    answer == null ? 5 : size(state.reachable.filter(body, answer[body].reachable != state.reachable[body]))
  missing_edges: >-
    answer == null ? null :
    size(state.reachable.filter(body, answer[body].reachable).map(body, cel.bind(route, answer[body].route,
      lists.range(size(route)).filter(i, i > 0 && !([route[i - 1], route[i]] in state.edges)))).flatten())
  impassable_edges: >-
    answer == null ? null :
    size(state.reachable.filter(body, answer[body].reachable).map(body, cel.bind(route, answer[body].route,
      lists.range(size(route)).filter(i, i > 0 && cel.bind(edge, [route[i - 1], route[i]],
        edge in state.edges && !(edge in state.passable[body]))))).flatten())
shortcuts: [nobody, shortest, commonest]
