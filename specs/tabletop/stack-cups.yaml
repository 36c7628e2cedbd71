# Cups end inside one another.
id: tabletop/stack-cups
track: pilot
category: embodied-tasks
environment: tabletop
cases: 5
allowed: &means [move, pick_up, put_down, nest, wait]
initial: {errand: 7, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cups, at_end: "state.cups == truth.wanted.cups"}
