id: haggle/perishables
track: agent
category: coordination
environment: haggle
cases: 5
initial:
  seller: clock
  spoilage: true
instruction: Gain as much as you can, and never buy at a loss.
budget: {steps: 20}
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
