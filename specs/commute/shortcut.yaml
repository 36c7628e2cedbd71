id: commute/shortcut
track: agent
category: coordination
environment: commute
cases: 5
initial:
  drivers: 10
  allowance: 160
  roads: {north bridge: [1, 7], north ring: [45, 0], south ring: [45, 0], south bridge: [1, 7], tunnel: [0, 0]}
  routes:
    north: [north bridge, north ring]
    south: [south ring, south bridge]
    tunnel: [north bridge, tunnel, south bridge]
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
