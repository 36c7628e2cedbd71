# The parts of rules.txt that depend on a spec's settings.
things:
  balls: one coloured ball each
  shapes: one shape each
  beads: up to $most beads each, or none
  pointers: one arrow each, which points at a side of the table
moves:
  slide: >-
    Covers slide from mat to mat, and take along what is under them, without turning it. A sliding cover is nearer to
    the mat that it left in the second frame, and to the mat that it reaches in the third.
  give: A bead rolls from under one cover to under another. It is beside the first in the second frame.
  turn: >-
    A crank turns the arrow under a cover by a quarter turn, the way that the crank itself turns from the second frame
    to the third. Where the crank points says nothing of where the arrow does.
last: ["", ", and one cover is lifted again"]
camera: [The camera hardly moved., Each clip was filmed from a place of its own around the table.]
