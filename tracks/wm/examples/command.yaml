# Your own script, in its own environment. docs/how-to/generators.md has the protocol and a whole script.
name: mine
generator:
  provider: command
  model: python serve.py # or, started for each call: python infer.py --image {image} --prompt {prompt} --out {output}
  # cwd: ~/my-model
  # env: {HF_HUB_OFFLINE: 1}
  # weights: [checkpoints/last.pt]
  # gpus: [0, 1]
  # log: serve.log
  modality: video
  inputs: [text, poses]
  clip_seconds: 5
  timeout: 1800
