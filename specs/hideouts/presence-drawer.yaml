# Is anything in the drawer, and how much?
id: hideouts/presence-drawer
track: memory
category: presence
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: drawer, question: presence}
instruction: A table with a small chest with a drawer. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
