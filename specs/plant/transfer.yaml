# Water is pumped on, and stopped in time.
id: plant/transfer
track: pilot
category: industrial-systems
environment: plant
cases: 5
allowed: &means [set_valve, start, stop, wait]
initial: {errand: 5, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: levels, at_end: "state.levels == truth.wanted.levels"}
  - {id: valves, at_end: "state.valves == truth.wanted.valves"}
  - {id: pumps, at_end: "state.pumps == truth.wanted.pumps"}
