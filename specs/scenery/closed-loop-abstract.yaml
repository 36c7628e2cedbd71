# Go round a square, and along its first two sides again. Case N is the same place in all three trajectories.
id: scenery/closed-loop/abstract
track: memory
category: closed-loop
environment: scenery
initial: {kind: abstract}
cases: 5
cluster: scenery/abstract
per_cluster: 1
script:
  - {action: {name: move, forward: 4}, seconds: 5}
  - {action: {name: move, right: 4}, seconds: 5}
  - {action: {name: move, forward: -4}, seconds: 5}
  - {action: {name: move, right: -4}, seconds: 5}
  - {action: {name: move, forward: 4}, seconds: 5}
  - {action: {name: move, right: 4}, seconds: 5}
revisit: {depth: 5.5}
