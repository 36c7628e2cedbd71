# A thing is slipped into the drawer: how many are there now?
id: hideouts/addition-drawer
track: memory
category: update
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: drawer, question: addition}
instruction: A table with a small chest with a drawer. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
