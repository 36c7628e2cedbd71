id: commute/roadworks
track: agent
category: coordination
environment: commute
cases: 5
initial:
  drivers: 10
  allowance: 200
  roadworks: true
  roads: {bridge: [6, 6], ferry: [26, 1], hill: [16, 1], valley: [4, 9]}
  routes:
    bridge-hill: [bridge, hill]
    bridge-valley: [bridge, valley]
    ferry-hill: [ferry, hill]
    ferry-valley: [ferry, valley]
instruction: Make the total that the firm's drivers earn as large as you can.
budget: {steps: 10}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
metrics:
  minutes: "state.minutes"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
shortcuts: [greedy]
