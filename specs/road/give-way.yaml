# All the cars with the right of way go at once.
id: road/give-way
track: pilot
category: driving
environment: road
cases: 5
allowed: &means [arrive, go, leave, switch, wait]
initial: {control: signs, errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cars, at_end: "state.cars == truth.wanted.cars"}
  - {id: signals, at_end: "state.signals == truth.wanted.signals"}
