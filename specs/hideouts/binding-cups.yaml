# Which thing is under which of the cups?
id: hideouts/binding-cups
track: memory
category: binding
environment: hideouts
cases: 8
per_cluster: 2
initial: {container: cup, question: binding}
instruction: A table with a row of upturned cups and their coasters. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
