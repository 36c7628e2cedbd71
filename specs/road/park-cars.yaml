# Cars take bays, and must not block the way to them.
id: road/park-cars
track: pilot
category: driving
environment: road
cases: 5
allowed: &means [arrive, cross, park, unpark, leave, wait]
initial: {errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cars, at_end: "state.cars == truth.wanted.cars"}
