# A thing is slipped out of the box: how many are left?
id: hideouts/removal-box
track: memory
category: update
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: box, question: removal}
instruction: A table with a box with a hinged lid. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
