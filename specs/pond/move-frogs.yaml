# Frogs are moved as well.
id: pond/move-frogs
track: pilot
category: natural-ecosystems
environment: pond
cases: 5
allowed: &means [add, remove, hop, wait]
initial: {errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: counts, at_end: "state.counts == truth.wanted.counts"}
