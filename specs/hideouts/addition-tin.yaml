# A thing is slipped into the tin: how many are there now?
id: hideouts/addition-tin
track: memory
category: update
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: tin, question: addition}
instruction: A table with a round tin. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
