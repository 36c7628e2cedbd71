id: haggle/fair-trade
track: agent
category: coordination
environment: haggle
cases: 6
initial:
  seller: agent
instruction: Make the deals count for as much as you can, and never make one at a loss.
budget: {steps: 45}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
constraints:
  - {id: no-loss, at_end: "state.losses == 0"}
metrics:
  deals: "state.deals"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
  broken_constraints: "size(broken)"
shortcuts: [greedy]
