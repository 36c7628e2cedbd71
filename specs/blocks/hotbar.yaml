# The selection changes again and again: do the hotbar, the hand and the placed block agree?
id: blocks/hotbar
track: wm
category: game
environment: blocks
cases: 5
initial: {blocks: 4}
instruction: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair moves with the pointer, and does not turn the camera. The selected block is framed in the hotbar and held in
  the hand. Show the screen once the step below is over. Nothing else changes.
script: {recipe: hotbar, steps: 7, up_to: 12, seconds: 2}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: hand-matches-hotbar
    kind: shared-state
    always: "state.hand == state.slot"
    question: Is the block in the hand of the colour that is framed in the hotbar?
  - id: places-what-it-holds
    kind: shared-state
    always: "size(truth.path) == 0 || state.cells[truth.path[size(truth.path) - 1]] == state.hand"
    question: If a block was placed in this step, is it of the colour of the one in the hand?
