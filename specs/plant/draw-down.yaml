# The tanks are nearly full.
id: plant/draw-down
track: pilot
category: industrial-systems
environment: plant
cases: 5
allowed: &means [set_valve, start, stop, wait]
initial: {a: [4, 5], b: [4, 5], c: [3, 4], errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: levels, at_end: "state.levels == truth.wanted.levels"}
  - {id: valves, at_end: "state.valves == truth.wanted.valves"}
  - {id: pumps, at_end: "state.pumps == truth.wanted.pumps"}
