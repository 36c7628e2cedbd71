# The gravity switch decides where a block ends.
id: blocks/drop-and-float
track: pilot
category: block-building
environment: blocks
cases: 5
allowed: &means [select, place, remove, toggle_gravity, wait]
initial: {blocks: 4, errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cells, at_end: "state.cells == truth.wanted.cells"}
  - {id: hand, at_end: "state.hand == truth.wanted.hand"}
  - {id: gravity, at_end: "state.gravity == truth.wanted.gravity"}
