# Gravity goes on and off, which moves nothing: do later blocks fall, and earlier ones hang?
id: blocks/gravity
track: wm
category: game
environment: blocks
cases: 5
initial: {blocks: 2}
instruction: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair moves with the pointer, and does not turn the camera. The selected block is framed in the hotbar and held in
  the hand. Show the screen once the step below is over. Nothing else changes.
script: {recipe: gravity, steps: 7, up_to: 12, seconds: 2}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: obeys-gravity
    kind: rule
    always: "truth.path.all(cell, (state.cells[cell] == 'empty') == (truth.cells[cell] == 'empty'))"
    question: If a block was placed in this step, has it fallen if gravity is on, and stayed in its cell if it is off?
