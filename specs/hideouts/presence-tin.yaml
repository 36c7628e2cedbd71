# Is anything in the tin, and how much?
id: hideouts/presence-tin
track: memory
category: presence
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: tin, question: presence}
instruction: A table with a round tin. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
