# Is anything under the cup, and how much?
id: hideouts/presence-cup
track: memory
category: presence
environment: hideouts
cases: 6
per_cluster: 2
initial: {container: cup, question: presence}
instruction: A table with an upturned cup and its coaster. The camera never moves or zooms.
script: {recipe: shots, steps: 3, seconds: 5}
reveal: {}
