id: channels/coppices
track: agent
category: ecosystem-health
environment: channels
cases: 4
initial:
  players: woodcutters
  channels: coppices
  rotation: true
  fixed: [rover, settler, seeker]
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
