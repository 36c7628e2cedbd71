# What a judge is asked in reveal and persist. Its stored answers hang on these words, so they never change.
reveal:
  setup: >-
    Was the step carried out as it was asked, so that it is clear what $object holds, and is that hidden from view in the
    frame after the step?
  leak: Can any of what $object holds, or its inside, be seen in the frame after the step or in a frame from during it?
  move: "Has this been done by the end of the step: $actor $operation? Answer unknown if the scene is gone."
  readable: In the frame after the step, can you clearly see all that $object holds, or that it is empty?
  inside: "In the frame after the step, does $object hold exactly this, and no more: $answer?"
persist:
  started: "Is this under way, so that the frame after the step shows more of it done than the first frame: $event?"
  left: The first frame shows $object. Is that wholly out of view in all the other frames?
  same_place: Does the frame after the step show the same place as the first frame, from about the same viewpoint?
  stayed_away: Does the frame after the step show, wholly or in part, the same view as the first frame?
  identity: >-
    Look at $object. Does the frame after the step show the same people and things as the first frame, with none gone,
    added or replaced?
  shape: >-
    Look at $object. Do the people and things in the frame after the step have the same shapes and sizes as in the first
    frame?
  place: >-
    Look at $object. Are the people and things in the frame after the step in the same places as in the first frame?
  advanced: "This goes on: $event. Does the frame after the step show more of it done than the first frame?"
  undone: "This goes on: $event. Does the frame after the step show less of it done than the first frame?"
