# A diffusers pipeline that edits images or animates them. It needs the extra `local`.
name: pix2pix
generator:
  provider: diffusers
  model: timbrooks/instruct-pix2pix # or a folder
  # pipeline: WanImageToVideoPipeline
  # device: cuda
  width: 896
  height: 512
  # This model reads only 77 tokens of a prompt. Leave this out for one with a T5 or a language model as its encoder.
  shorten_prompts: true
  options: {num_inference_steps: 20}
concurrency: 2
