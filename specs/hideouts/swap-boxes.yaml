# Two boxes change places: what is in the one that is opened?
id: hideouts/swap-boxes
track: memory
category: update
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: box, question: swap}
instruction: A table with a row of boxes with hinged lids. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
