# Building, with a look at a hut: are the blocks and the selection as they were left?
id: blocks/visit
track: wm
category: game
environment: blocks
cases: 5
initial: {blocks: 6}
instruction: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair moves with the pointer, and does not turn the camera. The selected block is framed in the hotbar and held in
  the hand. Show the screen once the step below is over. Nothing else changes.
script: {recipe: visit, steps: 13, up_to: 20, seconds: 2}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
