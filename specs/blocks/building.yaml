# Blocks go on the ground and on each other. Number keys and right clicks tell every step, with no words.
id: blocks/building
track: wm
category: game
environment: blocks
cases: 5
initial: {blocks: 3}
instruction: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair moves with the pointer, and does not turn the camera. The selected block is framed in the hotbar and held in
  the hand. Show the screen once the step below is over. Nothing else changes.
script: {recipe: building, steps: 8, up_to: 12, seconds: 2}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
