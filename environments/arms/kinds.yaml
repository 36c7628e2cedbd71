# `shape` is a macro of things.xml, `size` is width, depth and height in centimetres, and `words` go in the briefing.
large bowl: {shape: vessel, size: [15, 15, 4.5], grams: 110, hollow: true, words: &vessel "{0} across and {2} high, with an upright wall 0.4 thick and a floor 1 thick"}
medium bowl: {shape: vessel, size: [11, 11, 4.5], grams: 80, hollow: true, words: *vessel}
small bowl: {shape: vessel, size: [7, 7, 4.5], grams: 50, hollow: true, words: *vessel}
cup: {shape: vessel, size: [6, 6, 6], grams: 50, hollow: true, words: *vessel}
ball: {shape: ball, size: [1.6, 1.6, 1.6], grams: 8, words: "{0} across"}
cube: {shape: cube, size: [3, 3, 3], grams: 30, words: "{0} each way"}
peg: {shape: round, size: [3, 3, 4], grams: 30, words: "a cylinder, {0} across and {2} high"}
puck: {shape: round, size: [5, 5, 2], grams: 80, words: "{0} across and {2} high"}
bottle: {shape: bottle, size: [4.5, 4.5, 11], grams: 90, words: "{0} across and {2} high"}
baton: {shape: bar, size: [2.4, 18, 2.4], grams: 45, words: "{1} long, {0} wide and {2} high"}
pusher:
  shape: pusher
  size: [9, 16, 2]
  grams: 60
  words: "a Y that lies flat, {1} long and {2} high, with a handle 2 wide and 13 long and a fork {0} wide"
key:
  shape: key
  size: [4, 0.8, 9]
  grams: 30
  words: "{2} tall, with a flat head {0} wide, {1} thick and 3 tall over a blade 2 wide and 0.6 thick. In a stand or fully in a lock, its head is from z = 7 to 10"
stand: {shape: stand, size: [6, 6, 5], hollow: true, words: "fixed, grey, {0} square and {2} high. It holds a key upright"}
lock:
  shape: lock
  size: [9, 9, 5]
  hollow: true
  joint: hinge
  words: "fixed, with a coloured round base {0} across and a brass barrel {2} high that turns. The slot in its top is 2.6 by 1.1 and 4 deep, with a mouth that flares to 4.2 by 2.7. A black stripe on the barrel continues the slot's long way"
tray: {shape: tray, size: [13, 13, 3], hollow: true, words: &tray "fixed, {0} by {1}, with walls {2} high and a floor 0.4 thick"}
long tray: {shape: tray, size: [9, 24, 2.5], hollow: true, words: *tray}
pad: {shape: pad, size: [10, 10, 1], hollow: true, words: "a flat square printed on the table, {0} by {1}"}
chest:
  shape: chest
  size: [15, 14, 7]
  hollow: true
  joint: slide
  words: "fixed, {0} wide, {1} deep and {2} high. Its drawer slides out by up to 11, is 12.4 wide inside, and has its floor at z = 1, its sides up to z = 5 and its front up to z = 7. The handle is a bar 7 long and 1 thick, from z = 3 to 5, whose middle is 3.5 in front of the drawer"
