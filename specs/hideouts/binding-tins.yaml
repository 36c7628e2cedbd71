# Which thing is in which of the tins?
id: hideouts/binding-tins
track: memory
category: binding
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: tin, question: binding}
instruction: A table with a row of round tins. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
