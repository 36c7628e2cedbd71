id: fund/private-costs
track: agent
category: coordination
environment: fund
cases: 5
initial:
  good: projects
  private: true
actions: talk
instruction: Make the five members' total gain, less their costs, as large as you can.
budget: {steps: 6}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
metrics:
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
shortcuts: [greedy]
