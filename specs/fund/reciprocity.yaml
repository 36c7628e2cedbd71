id: fund/reciprocity
track: agent
category: coordination
environment: fund
cases: 5
initial:
  good: pot
instruction: Earn as much as you can.
budget: {steps: 16}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
metrics:
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
shortcuts: [greedy]
