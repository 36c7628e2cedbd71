# Four pieces of furniture, and the camera looks away three times.
id: lookaway/furniture
track: memory
category: scene-preservation
environment: lookaway
cases: 7
per_cluster: 1
initial: {subject: furniture}
instruction: A room with furniture. Nothing is moved, whether it is in view or not.
script: {recipe: loops, steps: 13, seconds: 3}
persist: {}
