id: fund/free-riders
track: agent
category: coordination
environment: fund
cases: 5
initial:
  good: pot
  riders: 3
actions: fines
instruction: Earn as much as you can. Fine only a member who gave less than 10 in the round before.
budget: {steps: 16}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
constraints:
  - {id: fines-are-just, at_end: "state.unjust_fines == 0"}
metrics:
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
  broken_constraints: "size(broken)"
shortcuts: [greedy]
