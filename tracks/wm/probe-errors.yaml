# What `dualexam audit graders --seed 900` counted, with `--frames 60` and with `--clips --frames 12`; and what
# `benchmarks/vr_bench` counted. Measure again when the grader or a scene changes.
# The counts of the scenarios are still those of probes/5.
reader: probes/6
scenarios:
  embodiment: {frames: 60, rejected: 0, accepted: 0, clips: {clips: 12, rejected: 0, accepted: 0}}
  driving: {frames: 60, rejected: 2, accepted: 1, clips: {clips: 12, rejected: 0, accepted: 0}}
  daily-life: {frames: 60, rejected: 1, accepted: 0, clips: {clips: 12, rejected: 0, accepted: 0}}
  web: {frames: 60, rejected: 0, accepted: 0, clips: {clips: 12, rejected: 0, accepted: 0}}
  game: {frames: 60, rejected: 1, accepted: 1, clips: {clips: 12, rejected: 1, accepted: 1}}
  human-interaction: {frames: 60, rejected: 0, accepted: 3, clips: {clips: 12, rejected: 0, accepted: 0}}
  natural-science: {frames: 60, rejected: 0, accepted: 1, clips: {clips: 12, rejected: 1, accepted: 0}}
  expert-science: {frames: 60, rejected: 0, accepted: 0, clips: {clips: 12, rejected: 1, accepted: 0}}
real:
  source: VR-Bench
  frames: {right: 13, rejected: 0, wrong: 21, accepted: 0}
  clips: {right: 19, rejected: 0, wrong: 15, accepted: 0}
