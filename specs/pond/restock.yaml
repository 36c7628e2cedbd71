# Each kind must reach a number.
id: pond/restock
track: pilot
category: natural-ecosystems
environment: pond
cases: 5
allowed: &means [add, remove, wait]
initial: {errand: 5, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: counts, at_end: "state.counts == truth.wanted.counts"}
