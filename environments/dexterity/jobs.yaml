# What the briefing says of the things in each task. The blanks are `margin` and the keys of the task's `told`.
sorter: >-
  The coloured five-sided frames are loose and 1.5 high. Each has a white knob 1.4 square, from z = 1.5 to 3.7. The grey
  five-sided sockets are fixed, with walls 1.5 high and 0.4 thick. No two sockets have quite the same shape. Each frame
  has a socket of its own shape, which it fits in one turn with {margin} to spare on every side. Some sockets are
  left over.
packing: >-
  The rectangular tiles are 1.5 high. Each has a white knob 1.4 square, from z = 1.5 to 3.7, which need not be at its
  middle. The brown tray is fixed, with walls 1.5 high and 0.4 thick. The tiles were made by cutting the tray's whole
  floor into rectangles, and then trimming {margin} off every side of each.
sockets: >-
  Each peg is 1.2 square and 11 long, and stands on the table in a fixed grey holder 3 high. Each socket is fixed and
  leans in a direction of its own. Its hole is {hole} square and 3.2 deep, the middle of its floor is at z = 2.5, over
  the middle of its round foot, and two of its rim's four edges are level. On the same axis, 5.2 from the floor, is a red
  collar whose opening is {opening} square. The alarm rings if anything touches something red.
hidden-weight: >-
  Each bar is 20 long, 2.4 wide and 1.2 high. A weight is hidden inside it, so it balances at some point up to 5 from
  its middle. Beside it is a fixed rail of its colour, 3.4 long, {rail} wide and 0.9 high. A bar may be tried as often
  as your turns allow. One that is gripped while it is tipped stays tipped in the hand.
perch: >-
  Each plate is 9 square and 0.5 thick, and lies on a fixed grey stand 0.8 high. It has a white knob 1.4 square and 2.2
  high at its middle, and with the knob it weighs 27 g. The blocks and cylinders that are fixed on it are solid steel,
  at 7.8 g for each cubic centimetre. Each pillar is fixed, {pillar} square and 4 high, in the middle of a black spot.
  The alarm rings if a plate touches the table.
overhang: >-
  The planks are 2.4 wide and 1.2 thick, and each is equally dense throughout. They are: {planks}. The white ledge is
  fixed, 7 wide, 14 long and 4 high. Its front edge is black. The distance to reach is {reach}, measured level and at
  right angles to that edge, up to the middle of a plank's end.
unload: >-
  The wooden board is 24 square and 0.6 thick, with its top at z = 3.6, and it weighs 300 g. It rests loose on a fixed
  post {post} square, which is right under the grey square at its middle. The blocks on it are painted solid steel, at
  7.8 g for each cubic centimetre. The white bin is fixed, with walls 1.2 high. The alarm rings if the board touches the
  table or the arm, or if a block touches the board more than 2 from where that block began.
wire: >-
  The red wire is fixed and 0.3 thick. It is made of straight stretches, which turn, rise and fall. A blue ring, {inside}
  across inside and 0.3 thick, stands on a foot with the wire through its centre, at z = 5.5. Above the ring is a white
  knob 1.4 square and 2.2 high, whose top is at z = {top}. The alarm rings if anything touches something red.
gates: >-
  The key has a yellow blade, 6 long, 1.8 wide and 0.8 high, that lies on the table, a stem 0.5 across, and a white knob
  1.4 square and 2.2 high, whose top is at z = {top}. Above the blade are fixed, level gates, each with a post and a colour
  of its own. A gate is made of bars 0.3 thick around a slot {long} by {wide}, whose middle is up to 0.3 from the stem.
  The alarm rings if anything touches a gate or its post.
slalom: >-
  The sled is a bar 10 long, 2 wide and 1.2 high, with a hook that juts out by 2.4 along the last 2 of one side. At
  the bar's middle is a white knob 1.4 square, from z = 2.4 to 4.6. The red posts are fixed, 0.7 across and 2.2 high.
  There is a way through that keeps {margin} clear of them all. The alarm rings if anything touches a post, or if the
  sled is lifted by more than 1 or tilted by more than 10 degrees.
thicket: >-
  Each cube is 2 each way. The red pins around it are 1.1 square and from 9.5 to 12 high, and they stand loose. At one
  yaw, the palm passes between them with {margin} to spare on each side. The white bin is fixed, with walls 1.2 high.
  The alarm rings if anything touches a pin.
