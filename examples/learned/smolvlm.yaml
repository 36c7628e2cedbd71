# SmolVLM inside the learned model: dualexam pilot --config examples/learned/smolvlm.yaml --scenario minesweeper
name: smolvlm in learned
agent:
  provider: local
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  max_tokens: 60
  temperature: 0.8 # At 0 it repeats one invalid action.
  context: {images: 1}
generator:
  provider: model.py:Learned
matched: true
concurrency: 1
episode_budget: {steps: 6}
