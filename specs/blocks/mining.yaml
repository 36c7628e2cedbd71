# Blocks are broken out of a wall, and a few put in: does only the named one go?
id: blocks/mining
track: wm
category: game
environment: blocks
cases: 5
initial: {blocks: 11}
instruction: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair moves with the pointer, and does not turn the camera. The selected block is framed in the hotbar and held in
  the hand. Show the screen once the step below is over. Nothing else changes.
script: {recipe: mining, steps: 7, up_to: 10, seconds: 2}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
