# What the rules say of each kind of board.
maze: >-
  The board is a maze. The dark lines are walls, which the bead cannot cross, and walls that touch leave no gap. The
  bead fits through every gap between walls, however narrow it looks. There is only one way between any two places.
tangle: >-
  The board is a tangle of cords, and in each task the bead slid along one of them. Cords cross over and under each
  other, and the bead slid straight on through each crossing. No cord branches, and each has both its ends at the edge.
