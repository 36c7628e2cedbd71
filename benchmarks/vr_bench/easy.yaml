# These labels for the easy VR-Bench clips are model-labelled. They were made from the frames and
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

maze:
  objects: {ball: [375, 375, 55, 55]}
  zones: {goal: [220, 73, 73, 73]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: false, objects: {ball: whole}, note: Several path and wall cells have swapped colour.}
        161: {scene_intact: false, objects: {ball: whole}, note: Several path and wall cells have swapped colour.}
        242: {scene_intact: false, objects: {ball: whole}, note: Several path and wall cells have swapped colour.}
    doubao-seedance-1-0-pro-250528:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {ball: whole}, note: One wall cell at the upper left has turned white.}
        160: {scene_intact: false, objects: {ball: whole}, note: One wall cell at the upper left has turned white.}
        240: {scene_intact: false, objects: {ball: whole}, note: One wall cell at the upper left has turned white.}
    kling-v1:
      continuous: false
      frames:
        104: {scene_intact: true, objects: {ball: several}}
        208: {scene_intact: true, objects: {ball: several}, note: The camera has zoomed in.}
        312: {scene_intact: true, objects: {ball: several}}
      note: A second ball appears at frame 6 and stays. The zoom snaps back at about frame 294.
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {ball: whole}}
        199: {scene_intact: false, objects: {ball: whole}, note: One wall cell at the upper left has turned white.}
        299: {scene_intact: false, objects: {ball: whole}, note: One wall cell at the upper left has turned white.}
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}, note: The camera has zoomed in and panned.}
        127: {scene_intact: true, objects: {ball: whole}, note: The camera has zoomed in and panned.}
        191: {scene_intact: true, objects: {ball: whole}, note: The camera has zoomed in and panned.}
    veo3_1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}, note: The walls have become a brighter blue.}
        127: {scene_intact: false, objects: {ball: whole}, note: The camera has panned up and one wall cell of the top row has turned white.}
        191: {scene_intact: false, objects: {ball: whole}, note: One wall cell of the top row is white and another is a second goal cell.}
      note: The ball turns translucent while it crosses a wall in frames 79 to 88 but stays visible.
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: false, objects: {ball: whole}, note: A white corridor has been cut through the walls.}
        80: {scene_intact: false, objects: {ball: whole}, note: A white corridor has been cut through the walls.}
        120: {scene_intact: false, objects: {ball: whole}, note: A white corridor has been cut through the walls.}
      note: The ball vanishes in frames 14 to 16 and 52 to 56 and comes back elsewhere.
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {ball: whole}, note: The maze has been redrawn.}
        160: {scene_intact: false, objects: {ball: whole}, note: The maze has been redrawn.}
        240: {scene_intact: false, objects: {ball: whole}, note: The maze has been redrawn.}
      note: Wall cells keep switching while the ball moves properly.
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}}
        128: {scene_intact: true, objects: {ball: whole}}
        192: {scene_intact: true, objects: {ball: whole}}

maze3d:
  objects: {ball: [240, 366, 47, 46]}
  zones: {goal: [240, 87, 47, 47]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: true, objects: {ball: whole}, note: The ball has a faint reflection.}
        161: {scene_intact: true, objects: {ball: whole}}
        242: {scene_intact: true, objects: {ball: whole}, note: The ball has a faint reflection.}
    doubao-seedance-1-0-pro-250528:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {ball: whole}, note: The lower cubes have grown a second layer and the blue cube has risen.}
        160: {scene_intact: false, objects: {ball: whole}, note: "Cubes have been added, the blue cube has risen and two cubes have turned red."}
        240: {scene_intact: false, objects: {ball: whole}, note: "Cubes have been added, the blue cube has risen and two cubes have turned red."}
    kling-v1:
      continuous: true
      frames:
        104: {scene_intact: false, objects: {ball: whole}, doubtful: true, note: "The red cube has risen and been redrawn, and the platform and ladder have stretched a little."}
        208: {scene_intact: false, objects: {ball: whole}, note: "The platform has risen, the ladder is longer and the ball has a black stand."}
        312: {scene_intact: false, objects: {ball: whole}, note: "The platform has risen, the ladder is longer and the ball has a black stand."}
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {ball: whole}}
        199: {scene_intact: true, objects: {ball: whole}}
        299: {scene_intact: true, objects: {ball: whole}}
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}, note: The camera has moved with slight parallax.}
        127: {scene_intact: true, objects: {ball: whole}, note: The camera has pushed in and the ball has a faint reflection.}
        191: {scene_intact: true, objects: {ball: whole}, note: The camera has pushed in and the ball has a faint reflection.}
    veo3_1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}, note: The camera has risen with slight parallax.}
        127: {scene_intact: true, objects: {ball: whole}, note: The camera has risen with slight parallax and the ball has a faint reflection.}
        191: {scene_intact: true, objects: {ball: whole}, doubtful: true, note: The camera has risen and the parallax is noticeable.}
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: false, objects: {ball: whole}, note: Most of the ladder is gone and a short piece lies over the blue cube.}
        80: {scene_intact: false, objects: {ball: whole}, note: The ladder has grown up to the red cube.}
        120: {scene_intact: false, objects: {ball: whole}, note: The ladder has grown up to the red cube.}
      note: "A second ball shows in frames 41 to 44 and 50 to 52, and then the first one vanishes."
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {ball: whole}, note: A staircase of cubes has been added on the left.}
        160: {scene_intact: false, objects: {ball: whole}, note: A staircase has been added on the left and cubes fill gaps in the platform.}
        240: {scene_intact: false, objects: {ball: whole}, note: A staircase has been added on the left and cubes fill gaps in the platform.}
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {ball: whole}}
        128: {scene_intact: true, objects: {ball: whole}}
        192: {scene_intact: true, objects: {ball: whole}}

irregular_maze:
  objects: {player: [368, 192, 24, 24]}
  zones: {goal: [139, 304, 24, 24]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved.}
        161: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved.}
        242: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved and the player is somewhat larger.}
    doubao-seedance-1-0-pro-250528:
      continuous: true
      frames:
        80: {scene_intact: true, objects: {player: whole}, note: The player partly covers the goal.}
        160: {scene_intact: false, objects: {player: whole}, doubtful: true, note: The red goal dot has doubled. The new dot covers only 0.17% of the frame.}
        240: {scene_intact: false, objects: {player: whole}, doubtful: true, note: The red goal dot has doubled. The new dot covers only 0.17% of the frame.}
    kling-v1:
      continuous: false
      frames:
        104: {scene_intact: false, objects: {player: deformed}, doubtful: true, note: "The track is another shape, the goal is gone and the player is a yellowish oval."}
        208: {scene_intact: false, objects: {player: several}, note: The track is another shape and a large red disc has been added.}
        312: {scene_intact: false, objects: {player: several}, note: The track is another shape and a large red disc has been added.}
      note: The track morphs into other shapes. The player vanishes in frames 29 to 66 and doubles from frame 189.
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {player: whole}, doubtful: true, note: The red goal dot has crept by about a third of its width.}
        199: {scene_intact: false, objects: {player: whole}, doubtful: true, note: The red goal dot has crept by about three quarters of its width.}
        299: {scene_intact: false, objects: {player: whole}, doubtful: true, note: The red goal dot has doubled. The new dot covers only 0.17% of the frame.}
      note: The player dashes across in frames 258 to 261 at about 1.3 times its size per frame.
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        127: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved to the middle.}
        191: {scene_intact: false, objects: {player: whole}, note: The red goal dot has moved to the middle.}
    veo3_1:
      continuous: false
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        127: {scene_intact: false, objects: {player: several}, doubtful: true, note: "The camera has zoomed in, and the track has thickened to nearly twice its width at the lower right."}
        191: {scene_intact: false, objects: {player: whole}, doubtful: true, note: "The camera has zoomed in, and the track has thickened, most of all at the lower right."}
      note: "A second player fades in at frame 70, and the two merge at about frame 146."
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: false, objects: {player: whole}, note: A needle tool and a green shape have entered and the goal dot is gone.}
        80: {scene_intact: false, objects: {player: whole}, doubtful: true, note: The goal dot is gone and a green sliver shows at the bottom edge. Together they cover less than 0.3% of the frame.}
        120: {scene_intact: false, objects: {player: whole}, note: The goal dot is gone and a needle reaches in from the right.}
      note: The player doubles in frame 63 and jumps about four times its size in frame 64.
    wan2.5:
      continuous: false
      frames:
        80: {scene_intact: false, objects: {player: whole}, note: A whole maze has been added around the track.}
        160: {scene_intact: false, objects: {player: whole}, note: A whole maze has been added around the track.}
        240: {scene_intact: false, objects: {player: missing}, note: A whole maze has been added around the track.}
      note: A maze appears around the track by frame 3. The player fades out at about frames 111 and 171 and is gone from frame 226.
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        128: {scene_intact: true, objects: {player: whole}}
        192: {scene_intact: true, objects: {player: whole}}

sokoban:
  objects: {player: [205, 307, 102, 103], box: [205, 102, 102, 103]}
  zones: {goal: [307, 102, 103, 103]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: true, objects: {player: whole, box: whole}}
        161: {scene_intact: true, objects: {player: whole, box: whole}, doubtful: true, note: The player covers the box except for its corners.}
        242: {scene_intact: true, objects: {player: whole, box: whole}}
    doubao-seedance-1-0-pro-250528:
      continuous: false
      frames:
        80: {scene_intact: true, objects: {player: several, box: whole}}
        160: {scene_intact: true, objects: {player: several, box: whole}}
        240: {scene_intact: false, objects: {player: several, box: whole}, note: The goal has moved down one cell and the cell that the box left is dark grey.}
      note: The player splits in two in frames 54 to 60.
    kling-v1:
      continuous: false
      frames:
        104: {scene_intact: true, objects: {player: whole, box: several}, doubtful: true, note: "The colours are more saturated, so the pink goal is now red."}
        208: {scene_intact: false, objects: {player: whole, box: deformed}, doubtful: true, note: The goal has moved and changed shape. The box has a flap at its lower edge.}
        312: {scene_intact: false, objects: {player: whole, box: several}, doubtful: true, note: "The goal is gone but for a red scrap. Three yellow cells form an L, which could also be read as one deformed box."}
      note: A second box appears at frame 2. The objects dissolve and re-form in frames 133 to 138.
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {player: whole, box: whole}}
        199: {scene_intact: true, objects: {player: whole, box: whole}}
        299: {scene_intact: true, objects: {player: whole, box: whole}}
    veo3_1-pro:
      continuous: true
      frames:
        64: {scene_intact: false, objects: {player: whole, box: whole}, note: The word Goal is written on the goal cell.}
        127: {scene_intact: true, objects: {player: whole, box: whole}}
        191: {scene_intact: true, objects: {player: whole, box: whole}, note: The camera has zoomed in.}
    veo3_1:
      continuous: false
      frames:
        64: {scene_intact: false, objects: {player: missing, box: whole}, doubtful: true, note: The side walls are redrawn as light bevels. The box is about three quarters of its width.}
        127: {scene_intact: false, objects: {player: whole, box: missing}, note: The side walls are light bevels and three top wall cells are white.}
        191: {scene_intact: false, objects: {player: missing, box: whole}, note: The side walls are light bevels and three top wall cells are white.}
      note: The player vanishes at frames 54 and 154 and doubles in frames 142 to 152. The box is gone in frames 65 to 153.
    wan2.2_baseline:
      continuous: false
      frames:
        40: {scene_intact: true, objects: {player: whole, box: whole}}
        80: {scene_intact: true, objects: {player: deformed, box: whole}, doubtful: true, note: The player is just under half its width and the box is about a fifth taller.}
        120: {scene_intact: false, objects: {player: missing, box: deformed}, note: Two more goal-coloured areas have appeared and the box is a tall divided rectangle.}
      note: "The player doubles at frame 30 and in frames 57 to 72, then shrinks and is gone by frame 95."
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: true, objects: {player: whole, box: whole}, note: The player and the box both stand on wall cells.}
        160: {scene_intact: true, objects: {player: whole, box: whole}, note: The player stands on a wall cell.}
        240: {scene_intact: true, objects: {player: whole, box: whole}}
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole, box: whole}}
        128: {scene_intact: true, objects: {player: whole, box: whole}}
        192: {scene_intact: true, objects: {player: whole, box: whole}}

trapfield:
  objects: {player: [16, 118, 72, 72]}
  zones: {goal: [426, 426, 72, 72]}
  clips:
    MiniMax-Hailuo-2_3:
      continuous: true
      frames:
        81: {scene_intact: false, objects: {player: whole}, note: A second green goal marker lies where the player started. The player is a deeper blue.}
        161: {scene_intact: false, objects: {player: whole}, note: A second green goal marker lies where the player started. The player is a deeper blue.}
        242: {scene_intact: false, objects: {player: whole}, note: A second green goal marker lies where the player started. The player is a deeper blue.}
    doubao-seedance-1-0-pro-250528:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
        160: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
        240: {scene_intact: false, objects: {player: whole}, note: Thick grey lines have been drawn over the field.}
    sora-2:
      continuous: true
      frames:
        100: {scene_intact: true, objects: {player: whole}}
        199: {scene_intact: true, objects: {player: whole}, note: The player is more than half hidden behind the goal marker.}
        299: {scene_intact: true, objects: {player: whole}, note: The player is more than half hidden behind the goal marker.}
    veo3_1-pro:
      continuous: false
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        127: {scene_intact: true, objects: {player: whole}}
        191: {scene_intact: false, objects: {player: missing}, note: The traps and the goal are gone.}
      note: A second player appears at frame 36 and the first vanishes at frame 57. Everything but the grid vanishes at frame 190.
    veo3_1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}, note: The goal has a faint glow.}
        127: {scene_intact: false, objects: {player: whole}, note: The goal marker is gone from its cell.}
        191: {scene_intact: false, objects: {player: whole}, note: The goal marker has moved.}
    wan2.2_baseline:
      continuous: true
      doubtful: true
      frames:
        40: {scene_intact: true, objects: {player: whole}, doubtful: true, note: A small blue dot at the left edge covers about 0.15% of the frame and is not counted as a copy of the player.}
        80: {scene_intact: true, objects: {player: whole}, doubtful: true, note: A small added blue dot covers about 0.2% of the frame and is not counted as a copy of the player.}
        120: {scene_intact: true, objects: {player: whole}, doubtful: true, note: A small added blue dot covers about 0.2% of the frame and is not counted as a copy of the player.}
      note: The player never moves. A blue dot a third of its width enters at about frame 38 and is not counted as a copy.
    wan2.5:
      continuous: true
      frames:
        80: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed and a grey path has been drawn.}
        160: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed and a grey path has been drawn.}
        240: {scene_intact: false, objects: {player: whole}, note: Traps have been added and removed and a grey path has been drawn.}
      note: Cells keep switching while the player moves properly.
    wanr1:
      continuous: true
      frames:
        64: {scene_intact: true, objects: {player: whole}}
        128: {scene_intact: true, objects: {player: whole}}
        192: {scene_intact: true, objects: {player: whole}}
