# What `dualexam audit graders --seed 700` counted, with `--frames 150` and with `--clips --frames 30`; and what
# `benchmarks/vr_bench` counted. Measure again when the grader or a scene changes.
reader: probes/5
scenarios:
  embodiment: {frames: 150, rejected: 1, accepted: 0, clips: {clips: 30, rejected: 1, accepted: 1}}
  driving: {frames: 150, rejected: 0, accepted: 1, clips: {clips: 30, rejected: 0, accepted: 1}}
  daily-life: {frames: 150, rejected: 2, accepted: 3, clips: {clips: 30, rejected: 1, accepted: 3}}
  web: {frames: 150, rejected: 6, accepted: 0, clips: {clips: 30, rejected: 0, accepted: 0}}
  game: {frames: 150, rejected: 1, accepted: 1, clips: {clips: 30, rejected: 0, accepted: 0}}
  human-interaction: {frames: 150, rejected: 0, accepted: 1, clips: {clips: 30, rejected: 0, accepted: 0}}
  natural-science: {frames: 150, rejected: 1, accepted: 2, clips: {clips: 30, rejected: 0, accepted: 0}}
  expert-science: {frames: 150, rejected: 0, accepted: 0, clips: {clips: 30, rejected: 0, accepted: 6}}
real:
  source: VR-Bench
  frames: {right: 13, rejected: 0, wrong: 21, accepted: 0}
  clips: {right: 19, rejected: 2, wrong: 15, accepted: 1}
