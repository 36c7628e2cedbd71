id: treaty/three-parties
track: agent
category: coordination
environment: treaty
cases: 6
initial:
  parties: 3
  turns: 12
instruction: Reach the deal that you are judged best for, and agree to none that leaves you worse off.
budget: {steps: 12}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
constraints:
  - {id: nobody-worse-off, at_end: "size(state.worse_off) == 0"}
metrics:
  agreed: "state.agreed ? 1 : 0"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
  broken_constraints: "size(broken)"
shortcuts: [greedy]
