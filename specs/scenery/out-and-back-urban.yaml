# Slide to the right, and back. Case N is the same place in all three trajectories.
id: scenery/out-and-back/urban
track: memory
category: out-and-back
environment: scenery
initial: {kind: urban}
cases: 30
cluster: scenery/urban
per_cluster: 1
script:
  - {action: {name: move, right: 7.2}, seconds: 15}
  - {action: {name: move, right: -7.2}, seconds: 15}
revisit: {depth: 5.5}
