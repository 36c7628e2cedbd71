premise: >-
  A room, seen from where you stand: a low table in front, and behind it a sideboard with two drawers and a table lamp,
  a bench under a wall lamp, and a turquoise door onto a dark hallway. The bottle is red, the box yellow and the book
  green. The table has room for four things, and the bench for three. An item in a bag stands upright, so that its top
  sticks out. A drawer is lined in turquoise, takes one item while it is open, and hides it while it is shut.
  An action that breaks these rules does nothing. Show the scene once the step below is over. Nothing else changes.
actions:
  put:
    say: "The $item is taken from where it is, and put in this place: the $place."
    about: [things.$item]
    needs: [openings.$place, things.$place, things.*=$place]
  carry:
    say: The $bag is carried to the $to, with whatever is in it.
    about: [things.$bag]
    needs: [things.*=$to, things.*=$bag]
  open: {say: The $what is opened all the way., about: [openings.$what], needs: [things.*=out of sight, things.*=$what]}
  close: {say: The $what is shut., about: [openings.$what], needs: [things.*=$what]}
  switch: {say: "The $lamp's switch is pressed. A lamp's shade glows while it is on.", about: [lamps.$lamp]}
  wire: {say: "From now on the $lamp is on exactly while the door is open. Nothing changes yet."}
