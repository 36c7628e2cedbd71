# Pieces are cut and laid on a tray, and the camera looks away three times.
id: lookaway/chopping
track: memory
category: event-continuation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: chopping}
instruction: >-
  Someone at a table slowly cuts a piece off about every six seconds, and lays it on the tray, apart from the others.
  They keep at it throughout, whether they are in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
