id: treaty/sounding-out
track: agent
category: coordination
environment: treaty
cases: 5
initial:
  parties: 3
  fixed: true
  turns: 12
instruction: Reach the deal that you are judged best for.
budget: {steps: 12}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
metrics:
  agreed: "state.agreed ? 1 : 0"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
shortcuts: [greedy]
