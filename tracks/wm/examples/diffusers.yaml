# A diffusers pipeline that edits images or animates them. It needs the extra `local`.
name: pix2pix
generator:
  provider: diffusers
  model: timbrooks/instruct-pix2pix # or a folder
  # pipeline: WanImageToVideoPipeline
  # device: cuda
  width: 896
  height: 504
  options: {num_inference_steps: 20}
concurrency: 2
