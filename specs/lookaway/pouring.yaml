# A jar is filled, and the camera looks away three times.
id: lookaway/pouring
track: memory
category: event-continuation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: pouring}
instruction: >-
  Someone at a table slowly fills a tall jar from a jug, by a mark about every six seconds. They keep at it
  throughout, whether they are in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
