# What `dualexam audit graders --seed 1001` counted, with `--frames 100` and with `--clips --frames 40`; and what
# `benchmarks/vr_bench` counted. Measure again when the grader or a scene changes.
reader: probes/6
scenarios:
  embodiment: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 1, accepted: 1}}
  driving: {frames: 100, rejected: 1, accepted: 1, clips: {clips: 40, rejected: 0, accepted: 1}}
  daily-life: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 0}}
  web: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 0}}
  game: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 1}}
  human-interaction: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 0}}
  natural-science: {frames: 100, rejected: 1, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 1}}
  expert-science: {frames: 100, rejected: 0, accepted: 0, clips: {clips: 40, rejected: 0, accepted: 1}}
real:
  source: VR-Bench
  frames: {right: 13, rejected: 0, wrong: 21, accepted: 0}
  clips: {right: 19, rejected: 0, wrong: 15, accepted: 0}
