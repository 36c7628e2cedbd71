# Samples are titrated or only diluted: the colour tells which.
id: lab/neutralise
track: pilot
category: scientific-experiments
environment: lab
cases: 5
allowed: &means [titrate, dilute, wait]
initial: {stock: samples, errand: 4, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: volumes, at_end: "state.volumes == truth.wanted.volumes"}
  - {id: colours, at_end: "state.colours == truth.wanted.colours"}
