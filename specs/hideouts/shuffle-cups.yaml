# The cups change places twice: what is under the one that is lifted?
id: hideouts/shuffle-cups
track: memory
category: update
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: cup, question: shuffle}
instruction: A table with a row of upturned cups and their coasters. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
