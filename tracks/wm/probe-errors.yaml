# What `dualexam audit graders --frames 500 --seed 300` counted. Measure again when the probes or a scene change.
reader: probes/3
scenarios:
  embodiment: {frames: 500, rejected: 1, accepted: 0}
  driving: {frames: 500, rejected: 1, accepted: 0}
  daily-life: {frames: 500, rejected: 1, accepted: 0}
  web: {frames: 500, rejected: 2, accepted: 0}
  game: {frames: 500, rejected: 1, accepted: 0}
  human-interaction: {frames: 500, rejected: 0, accepted: 0}
  natural-science: {frames: 500, rejected: 0, accepted: 0}
  expert-science: {frames: 500, rejected: 0, accepted: 0}
