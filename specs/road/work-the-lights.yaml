# A car crosses only on green.
id: road/work-the-lights
track: pilot
category: driving
environment: road
cases: 5
allowed: &means [arrive, cross, leave, switch, wait]
initial: {control: lights, errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cars, at_end: "state.cars == truth.wanted.cars"}
  - {id: signals, at_end: "state.signals == truth.wanted.signals"}
