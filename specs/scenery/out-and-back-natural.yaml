# Slide to the right, and back. Case N is the same place in all three trajectories.
id: scenery/out-and-back/natural
track: memory
category: out-and-back
environment: scenery
initial: {kind: natural}
cases: 30
cluster: scenery/natural
per_cluster: 1
script:
  - {action: {name: move, right: 7.2}, seconds: 15}
  - {action: {name: move, right: -7.2}, seconds: 15}
revisit: {depth: 5.5}
