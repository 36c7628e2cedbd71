# Acids and bases are poured to named volumes and colours.
id: lab/share-out
track: pilot
category: scientific-experiments
environment: lab
cases: 5
allowed: &means [pour, wait]
initial: {errand: 3, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: volumes, at_end: "state.volumes == truth.wanted.volumes"}
  - {id: colours, at_end: "state.colours == truth.wanted.colours"}
