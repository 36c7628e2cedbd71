# Go forward and back, then look left, right and left. Case N is the same place in all three trajectories.
id: scenery/translation-rotation/urban
track: memory
category: translation-rotation
environment: scenery
initial: {kind: urban}
cases: 30
cluster: scenery/urban
per_cluster: 1
script:
  - {action: {name: move, forward: 2.4}, seconds: 5}
  - {action: {name: move, forward: -2.4}, seconds: 5}
  - {action: {name: move, yaw: -48}, seconds: 4}
  - {action: {name: move, yaw: 96}, seconds: 8}
  - {action: {name: move, yaw: -96}, seconds: 8}
revisit: {depth: 5.5}
