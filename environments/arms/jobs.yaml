# What the briefing says of each task. `{puck}` is the colour of the thing named `puck`. The numbers are the first
# three colours dealt, in alphabetical order, which says nothing of the bowls' sizes.
bowls: The three bowls to nest are the {0} one, the {1} one and the {2} one.
pour: Each cup holds four white balls. Those in the {cup_a} cup go in the {bowl_a} bowl, and those in the {cup_b} cup in the {bowl_b} bowl.
key: Each lock takes the key of its own colour.
hand-over: The {baton_a} baton goes in the {tray_a} tray, and the {baton_b} baton in the {tray_b} tray.
sort: The {cube_a0} cubes go in the {tray_a} tray, and the {cube_b0} cubes in the {tray_b} tray.
drawer: Each drawer holds one cube. The one that is wanted is {cube}.
push: The puck to push is the {puck} one, and its pad is the {pad} one.
