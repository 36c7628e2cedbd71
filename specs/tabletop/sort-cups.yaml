# Cups cross the bench by way of the mat, which both arms reach.
id: tabletop/sort-cups
track: pilot
category: embodied-tasks
environment: tabletop
cases: 5
allowed: &means [move, wait]
initial: {errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: cups, at_end: "state.cups == truth.wanted.cups"}
