id: commute/strangers
track: agent
category: coordination
environment: commute
cases: 5
initial:
  drivers: 10
  strangers: 3
  roads: {motorway: [10, 3], ring road: [38, 1], high street: [6, 6], coast road: [55, 0]}
  routes: {motorway: [motorway], ring: [ring road], town: [high street], coast: [coast road]}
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
