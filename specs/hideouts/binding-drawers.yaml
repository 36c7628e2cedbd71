# Which thing is in which of the drawers?
id: hideouts/binding-drawers
track: memory
category: binding
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: drawer, question: binding}
instruction: A table with a row of small chests, each with a drawer. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
