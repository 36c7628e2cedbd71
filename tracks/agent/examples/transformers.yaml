# A transformers model in this process. It needs the extra `local`. This one fits a CPU, and is too small to play well.
name: smolvlm
agent:
  provider: local
  model: HuggingFaceTB/SmolVLM-256M-Instruct # or a folder
  # device: cuda
  max_tokens: 200
  context: {images: 1}
concurrency: 1
episode_budget: {steps: 3} # Remove this for a model that can play.
