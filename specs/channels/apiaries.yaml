id: channels/apiaries
track: agent
category: ecosystem-health
environment: channels
cases: 5
initial:
  players: beekeepers
  channels: meadows
  worth: varied
  moving_cost: 2
instruction: Make the total that your side earns as large as you can.
budget: {steps: 6}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
metrics:
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
shortcuts: [greedy]
