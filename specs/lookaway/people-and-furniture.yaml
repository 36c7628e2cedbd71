# Two people and two pieces of furniture, and the camera looks away three times.
id: lookaway/people-and-furniture
track: memory
category: scene-preservation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: both}
instruction: A room with people and furniture. Nobody moves and nothing is moved, whether it is in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
