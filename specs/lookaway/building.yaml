# A tower is built, and the camera looks away three times.
id: lookaway/building
track: memory
category: event-continuation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: building}
instruction: >-
  Someone at a table slowly builds a tower, with a block about every six seconds. They keep at it throughout, whether
  they are in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
