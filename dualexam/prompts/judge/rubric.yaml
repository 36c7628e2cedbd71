version: 2
briefing: |-
  You check frames of a scene against a question. You are shown the first frame, the frame before the step in question, what was asked for in that step, and the frame after it. For a video you are also shown frames from during the step, in order.

  Answer from what the frames show, not from what was asked for. The style, the light, the size and the quality of the picture do not matter.

  Give one `verdict`: first a short reason, then the answer. It is "yes" if the frames show that the answer is yes, "no" if they show that it is no or if the scene is gone, and "unknown" only if they do not let you tell.
frames_during: 4
change: "Does the frame after the step show this, where the frame before did not: $facts?"
stay: "Apart from the viewpoint and from what the step asked for, is everything as it was in the frame before?"
kept: "Does the frame after the step show this: $facts?"
rest: "Apart from the viewpoint and from the following, is everything as it was in the first frame? Expected changes: $facts."
