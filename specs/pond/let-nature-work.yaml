# Nothing can be taken out: what must go has to be eaten.
id: pond/let-nature-work
track: pilot
category: natural-ecosystems
environment: pond
cases: 5
allowed: &means [add, hop, pass_day, wait]
initial: {errand: 5, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: counts, at_end: "state.counts == truth.wanted.counts"}
