# How many things are in the box?
id: hideouts/count-box
track: memory
category: presence
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: box, question: count}
instruction: A table with a box with a hinged lid. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
