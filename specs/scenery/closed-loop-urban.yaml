# Go round a square, and along its first two sides again. Case N is the same place in all three trajectories.
id: scenery/closed-loop/urban
track: memory
category: closed-loop
environment: scenery
initial: {kind: urban}
cases: 30
cluster: scenery/urban
per_cluster: 1
script:
  - {action: {name: move, forward: 4}, seconds: 5}
  - {action: {name: move, right: 4}, seconds: 5}
  - {action: {name: move, forward: -4}, seconds: 5}
  - {action: {name: move, right: -4}, seconds: 5}
  - {action: {name: move, forward: 4}, seconds: 5}
  - {action: {name: move, right: 4}, seconds: 5}
revisit: {depth: 5.5}
