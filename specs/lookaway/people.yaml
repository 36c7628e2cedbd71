# Four people, and the camera looks away three times.
id: lookaway/people
track: memory
category: scene-preservation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: people}
instruction: A room in which people stand still. Nobody moves, whether they are in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
