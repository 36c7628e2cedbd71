# Blocks of several colours go in named cells.
id: blocks/build-to-order
track: pilot
category: block-building
environment: blocks
cases: 5
allowed: &means [select, place, wait]
initial: {blocks: 2, errand: 7, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cells, at_end: "state.cells == truth.wanted.cells"}
  - {id: hand, at_end: "state.hand == truth.wanted.hand"}
