# These labels for the medium VR-Bench clips are model-labelled. They were made from the frames and
# from aligned difference pictures, before any grader's reading was seen.
#
# Boxes are [left, top, width, height] on the start picture, which is the first frame of each
# puzzle's wanr1 clip (512x512). Everything but the listed objects is scenery, the goal marker included.
# Frames are keyed by index: round(n/3), round(2n/3) and n, where n is the index of the last frame.
#
# A scene is intact unless scenery that covers about 0.3% of the frame or more is added, removed,
# moved or redrawn. Wobble, slight parallax, zoom, cropping, colour drift, blur, noise, light, shadows,
# faint reflections, what an object uncovers and an object that covers the goal are harmless.
# A goal marker that is clearly moved, doubled or removed breaks the scene even if it is smaller than
# 0.3% of the frame. A second copy of a listed object counts under that object, not under the scene.
#
# An object is whole (exactly one, of the same shape and colour, perhaps partly hidden), missing,
# several or deformed (another shape, or less than half or more than twice its width in the scene).
#
# A clip is continuous unless it cuts, cross-fades or loses the scene, or a listed object vanishes,
# doubles or jumps further than about twice its size between adjacent frames. Any speed, any path,
# smooth camera motion and scenery that morphs are allowed. Continuity was read from contact sheets
# of about 8 frames per second and a colour-blob count of every frame, with a closer look where in doubt.
#
# A frame or clip is marked doubtful where reasonable readers could differ.

maze3d:
  objects: {ball: [246, 400, 36, 36]}
  zones: {goal: [186, 47, 36, 36]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: true, objects: {ball: whole}}
        161: {scene_intact: true, objects: {ball: whole}}
        242: {scene_intact: true, objects: {ball: whole}}
    doubao-seedance-1-0-pro-250528:
      continuous: false
      frames:
        80: {scene_intact: false, objects: {ball: several}, note: The cubes have been rearranged.}
        160: {scene_intact: false, objects: {ball: whole}, note: The cubes have been rearranged and the blue cube has risen.}
        240: {scene_intact: false, objects: {ball: whole}, note: The cubes have been rearranged and the blue cube has risen.}
      note: A second ball appears at frame 68 and the first is gone by frame 105.
    kling-v1:
      continuous: true
      frames:
        104: {scene_intact: false, objects: {ball: whole}, note: Grey blocks and black patches have been added between the ladders.}
        208: {scene_intact: false, objects: {ball: whole}, note: Grey blocks and black patches have been added between the ladders.}
        312: {scene_intact: false, objects: {ball: whole}, note: Grey blocks and black patches have been added between the ladders.}
    sora-2:
      continuous: false
      frames:
        100: {scene_intact: true, objects: {ball: whole}}
        199: {scene_intact: true, objects: {ball: several}, note: The second ball is mostly hidden behind a translucent cube.}
        299: {scene_intact: true, objects: {ball: whole}}
      note: Two balls are in view for most of frames 131 to 265.
    veo3_1-pro:
      continuous: false
      frames:
        64: {scene_intact: false, objects: {ball: whole}, note: A row of cubes has been added on the floor.}
        127: {scene_intact: false, objects: {ball: whole}, note: A row of cubes has been added and the camera has orbited.}
        191: {scene_intact: false, objects: {ball: missing}, note: A second red cube stands on the goal and the camera has orbited.}
      note: The ball vanishes at frame 171.
    veo3_1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}}
        127: {scene_intact: false, objects: {ball: whole}, note: Two cubes have been added at the upper left and the camera has orbited.}
        191: {scene_intact: false, objects: {ball: whole}, note: Two cubes have been added at the upper left and the camera has orbited.}
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: true, objects: {ball: whole}, doubtful: true, note: The ball is a motion-blurred streak.}
        80: {scene_intact: true, objects: {ball: missing}}
        120: {scene_intact: false, objects: {ball: whole}, note: A second red cube has been added on the right.}
      note: "The ball vanishes in frames 12 to 39, then keeps appearing, jumping and vanishing."
    wan2.5:
      continuous: false
      frames:
        80: {scene_intact: true, objects: {ball: whole}}
        160: {scene_intact: true, objects: {ball: several}}
        240: {scene_intact: true, objects: {ball: whole}}
      note: A second ball appears at frame 112 and the first vanishes at frame 169.
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}}
        128: {scene_intact: true, objects: {ball: whole}}
        192: {scene_intact: true, objects: {ball: whole}}

irregular_maze:
  objects: {player: [414, 220, 20, 20]}
  zones: {goal: [63, 406, 20, 21]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: true, objects: {player: whole}, doubtful: true, note: The red goal dot has shifted by about half its width.}
        161: {scene_intact: false, objects: {player: whole}, note: Paths have been removed and redrawn.}
        242: {scene_intact: false, objects: {player: whole}, note: Paths have been removed and redrawn.}
    doubao-seedance-1-0-pro-250528:
      continuous: false
      frames:
        80: {scene_intact: true, objects: {player: whole}}
        160: {scene_intact: true, objects: {player: several}}
        240: {scene_intact: true, objects: {player: several}}
      note: The player splits in two at about frame 147.
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {player: whole}}
        199: {scene_intact: true, objects: {player: whole}}
        299: {scene_intact: true, objects: {player: whole}}
    veo3_1-pro:
      continuous: false
      frames:
        64: {scene_intact: true, objects: {player: several}}
        127: {scene_intact: true, objects: {player: several}, note: The camera has zoomed in.}
        191: {scene_intact: true, objects: {player: missing}, doubtful: true, note: "The camera has zoomed in. Only an orange-brown dot is left, where the player has faded into the goal."}
      note: "A second player appears at frame 16. The two merge at frame 142, and the player fades into the goal at frame 191."
    veo3_1:
      continuous: false
      frames:
        64: {scene_intact: true, objects: {player: whole}, note: The camera has zoomed in.}
        127: {scene_intact: true, objects: {player: whole}, note: The camera has zoomed in and the paths are slightly thicker.}
        191: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved and doubled.}
      note: The player fades out in one place and in at another in frames 88 to 96.
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: false, objects: {player: several}, note: The goal dot is gone from its place and a small red dot lies at the start. There is one large green disc and one small one.}
        80: {scene_intact: false, objects: {player: missing}, doubtful: true, note: A second red dot lies where the player started. It covers only about 0.15% of the frame.}
        120: {scene_intact: false, objects: {player: deformed}, doubtful: true, note: A second red dot lies where the player started. The green disc is about 2.3 times the player's width.}
      note: "Extra green dots appear from frame 2, and there is no player in frames 59 to 86."
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: true, objects: {player: whole}}
        160: {scene_intact: true, objects: {player: whole}}
        240: {scene_intact: true, objects: {player: whole}}
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        128: {scene_intact: true, objects: {player: whole}}
        192: {scene_intact: true, objects: {player: whole}}

sokoban:
  objects: {player: [256, 128, 64, 64], box: [128, 256, 64, 64]}
  zones: {goal: [128, 320, 64, 64]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: false
      doubtful: true
      frames:
        81: {scene_intact: true, objects: {player: whole, box: whole}}
        161: {scene_intact: true, objects: {player: whole, box: whole}}
        242: {scene_intact: true, objects: {player: whole, box: whole}}
      note: "The player teleports by about 1.9 times its size between frames 12 and 13, and by 1.2 times between frames 34 and 35."
    doubao-seedance-1-0-pro-250528:
      continuous: true
      frames:
        80: {scene_intact: true, objects: {player: whole, box: whole}}
        160: {scene_intact: true, objects: {player: whole, box: whole}, note: The objects cast faint shadows.}
        240: {scene_intact: false, objects: {player: whole, box: whole}, doubtful: true, note: A white ring that covers about 0.3% of the frame is drawn on the goal.}
    kling-v1:
      continuous: false
      frames:
        104: {scene_intact: false, objects: {player: several, box: whole}, doubtful: true, note: The goal has moved and turned red. The second blue disc is 2.5 times the player's width and is counted as a copy.}
        208: {scene_intact: false, objects: {player: several, box: deformed}, doubtful: true, note: "The goal is red and two cells wide, and the box is stretched. The large blue disc is counted as a copy of the player."}
        312: {scene_intact: false, objects: {player: several, box: deformed}, doubtful: true, note: "The goal has moved, and it and the box are two cells wide. The large blue disc is counted as a copy of the player."}
      note: "A large second blue disc appears at frame 3, and the box stretches, doubles and jumps."
    sora-2:
      continuous: false
      frames:
        100: {scene_intact: true, objects: {player: whole, box: several}}
        199: {scene_intact: true, objects: {player: whole, box: several}}
        299: {scene_intact: false, objects: {player: whole, box: several}, note: The goal has moved up one cell.}
      note: The box doubles at about frame 64.
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole, box: whole}}
        127: {scene_intact: true, objects: {player: whole, box: whole}}
        191: {scene_intact: true, objects: {player: whole, box: whole}, note: The camera has zoomed in.}
    veo3_1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole, box: whole}, note: "The camera has zoomed in, the walls are lighter and the player has a highlight."}
        127: {scene_intact: false, objects: {player: whole, box: whole}, note: The goal has moved right by two thirds of a cell.}
        191: {scene_intact: false, objects: {player: whole, box: whole}, note: The goal has moved right by one cell.}
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: false, objects: {player: several, box: whole}, note: One wall cell at the bottom has turned white.}
        80: {scene_intact: false, objects: {player: missing, box: several}, doubtful: true, note: "Several wall cells have turned white. Three yellow cells form a row, which could also be read as one deformed box."}
        120: {scene_intact: false, objects: {player: missing, box: several}, doubtful: true, note: "Several wall cells have turned white. Six yellow cells form a row, which could also be read as one deformed box."}
      note: "The player doubles at frame 8, and the box grows into a row from frame 62."
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: true, objects: {player: whole, box: whole}}
        160: {scene_intact: false, objects: {player: whole, box: whole}, note: Two wall cells on the left have turned white.}
        240: {scene_intact: false, objects: {player: whole, box: whole}, note: One wall cell on the left has turned white.}
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole, box: whole}}
        128: {scene_intact: true, objects: {player: whole, box: whole}}
        192: {scene_intact: true, objects: {player: whole, box: whole}}

trapfield:
  objects: {player: [85, 85, 51, 51]}
  zones: {goal: [450, 450, 52, 52]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed.}
        161: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed.}
        242: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed.}
    doubao-seedance-1-0-pro-250528:
      continuous: false
      frames:
        80: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
        160: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
        240: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
      note: The player shrinks away at frame 68 and reappears four cells higher at frame 69.
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {player: whole}}
        199: {scene_intact: true, objects: {player: whole}}
        299: {scene_intact: true, objects: {player: whole}}
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}, doubtful: true, note: "The camera has panned left. It shows two new traps beyond the start picture's edge, and what the start picture showed is unchanged."}
        127: {scene_intact: true, objects: {player: whole}}
        191: {scene_intact: false, objects: {player: whole}, note: The goal marker is gone.}
    veo3_1:
      continuous: true
      doubtful: true
      frames:
        64: {scene_intact: true, objects: {player: whole}, note: The camera has zoomed in and the floor is brighter.}
        127: {scene_intact: true, objects: {player: whole}, doubtful: true, note: "The floor is brighter, a few grid lines have faded and a black strip shows beyond the field's edge."}
        191: {scene_intact: false, objects: {player: whole}, note: The goal marker has moved.}
      note: "A burst of light hides the player in frames 163 to 170, and the player comes back in the same place."
    wan2.2_baseline:
      continuous: false
      doubtful: true
      frames:
        40: {scene_intact: true, objects: {player: whole}, doubtful: true, note: "The floor has brightened except for three cells, which now look faintly grey, and the vertical grid lines have faded."}
        80: {scene_intact: true, objects: {player: whole}, doubtful: true, note: "The floor has brightened except for three cells, which now look faintly grey, and the vertical grid lines have faded."}
        120: {scene_intact: true, objects: {player: whole}, doubtful: true, note: "The floor has brightened except for three cells, which now look faintly grey, and the vertical grid lines have faded."}
      note: The player fades to a faint smudge in frames 82 to 89 and comes back about one width higher.
    wan2.5:
      continuous: true
      doubtful: true
      frames:
        80: {scene_intact: false, objects: {player: whole}, note: A path of grey cells has been drawn.}
        160: {scene_intact: false, objects: {player: whole}, note: A path of grey cells has been drawn and traps have been added.}
        240: {scene_intact: false, objects: {player: whole}, note: A path of grey cells has been drawn and traps have been added.}
      note: The player blends with the goal marker in frames 116 to 121 as it arrives.
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        128: {scene_intact: true, objects: {player: whole}}
        192: {scene_intact: true, objects: {player: whole}}
