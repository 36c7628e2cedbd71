premise: >-
  A first-person block game. The cells before the wall are lettered A to F and numbered 1 to 3 from the ground. The
  crosshair does not turn the camera. The selected block is framed in the hotbar and held in the hand. A block can be
  placed only in an empty cell. While the gravity switch is at ON it falls until it lands; at OFF it stays, even in mid-air.
  An action that breaks these rules does nothing. Show the scene once the step below is over. Nothing else changes.
actions:
  select: {say: "The player presses $slot, to select that slot of the hotbar.", about: [slot, hand]}
  place:
    say: The player aims at $cell, and places a block of the selected colour.
    about: [cells.$cell]
    needs: [slot, hand, gravity]
  remove: {say: "The player aims at $cell, and breaks the block there. No other block moves.", about: [cells.$cell]}
  toggle_gravity: {say: "The player presses G, which flips the gravity switch. No block moves.", about: [gravity]}
