# The sentences of the rules that depend on a spec's settings.
furniture: >-
  Each has furniture on a carpet of three by three squares, and each piece faces one of the four walls. No furniture is
  moved between photos. Any two rooms differ in where their pieces stand or in how they face, from whichever side they
  are seen.
tube: >-
  Each has a bent tube, which rises from a black foot and ends in a white ball. It runs parallel to the walls or
  upright, at three heights above the middles of a carpet's nine squares. Any two rooms have tubes of different shapes,
  from whichever side they are seen. Mirror images are different shapes.
open doors: A wall with no passage has a window or a picture.
shut doors: >-
  In the photos across a room, each wall is covered by the same pair of doors, whether or not a passage lies behind it.
  They slide away for the close-ups, and stop no body.
