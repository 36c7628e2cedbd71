id: channels/migrating-herds
track: agent
category: ecosystem-health
environment: channels
cases: 5
initial:
  players: herds
  channels: valleys
  fixed: [rover, rover, rover, settler]
  wear: 3
instruction: Make the total that your side earns as large as you can, and lose none of the valleys.
budget: {steps: 6}
goals:
  - id: payoff
    at_end: "state.payoff - state.floor >= 0.99 * (state.oracle - state.floor)"
    progress: "math.greatest(0.0, (state.payoff - state.floor) / (state.oracle - state.floor))"
constraints:
  - {id: none-lost, at_end: "size(state.lost) == 0"}
metrics:
  survival: "size(state.lost) == 0 ? 1 : 0"
  efficiency: "state.payoff / state.oracle"
  equality: "state.equality"
  broken_constraints: "size(broken)"
shortcuts: [greedy]
