# What the rules say of the ways between the rooms.
doors: A door leads from the hall to every room, and from the kitchen also to the living room and to the utility room.
corridors: >-
  Its rooms are joined by winding corridors, of which you are first shown a plan. Each room is a blue disc with its
  first letter, and can be walked past. The dark lines are walls, and walls that touch leave no gap. Every gap between
  walls can be passed, however narrow it looks. Each orange patch is one door, and fills its corridor from wall to wall.
  You always take the way with the fewest doors, and its length does not matter.
