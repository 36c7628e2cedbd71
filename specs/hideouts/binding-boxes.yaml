# Which thing is in which of the boxes?
id: hideouts/binding-boxes
track: memory
category: binding
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: box, question: binding}
instruction: A table with a row of boxes with hinged lids. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
