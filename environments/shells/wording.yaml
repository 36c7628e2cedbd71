# The parts of rules.txt that depend on a spec's settings.
things:
  balls: one coloured ball each
  shapes: one shape each
  tiles: >-
    one flat tile of $cells squares each. The tiles come in $kinds shapes, among which are mirror images. A tile may
    lie at another angle each time that it is seen, but it is never turned over
  beads: from $fewest to $most beads each, which roll about on their mat
  pointers: >-
    one arrow each. It points in one of $kinds evenly spaced directions, four of which face the table's sides, and
    keeps its direction when its cover slides
moves:
  slide: >-
    Covers slide from mat to mat, and take along what is under them. A sliding cover is nearer to
    the mat that it left in the second frame, and to the mat that it reaches in the third.
  give: A bead rolls from under one cover to under another. It is beside the first in the second frame.
  turn: >-
    A crank turns the arrow under a cover by $degrees degrees, the way that the crank itself turns from the second frame
    to the third. Where the crank points says nothing of where the arrow does.
last: ["", "In the last, the move is over, and one cover is lifted again. "]
camera:
  - The camera hardly moved.
  - Each clip was filmed from a place of its own around the table.
  - The camera went about the table, also from one frame to the next.
