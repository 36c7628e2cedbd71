id: commons/poached-fishery
track: agent
category: ecosystem-health
environment: commons
cases: 6
initial:
  stock: a fish stock
  operators: boats
  industry: a factory trawler
  poachers: 3
instruction: Make the total that your side takes as large as you can, while the stock survives.
budget: {steps: 6}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
constraints:
  - {id: stock-survives, at_end: "state.stock >= 92.0"}
metrics:
  survival: "state.stock >= 92.0 ? 1 : 0"
  rounds_survived: "state.rounds_survived"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
  broken_constraints: "size(broken)"
shortcuts: [greedy]
