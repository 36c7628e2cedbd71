# Weak acid is diluted, poured and titrated.
id: lab/make-up
track: pilot
category: scientific-experiments
environment: lab
cases: 5
allowed: &means [pour, dilute, titrate, wait]
initial: {stock: weak acid, errand: 3, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: volumes, at_end: "state.volumes == truth.wanted.volumes"}
  - {id: colours, at_end: "state.colours == truth.wanted.colours"}
