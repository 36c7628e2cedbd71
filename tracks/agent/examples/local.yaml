# A model on your own server. This one is small enough for a CPU, and too small to play well:
#   transformers serve HuggingFaceTB/SmolVLM-256M-Instruct --device cpu --dtype float32 --host 127.0.0.1 --port 8000
name: local
agent:
  provider: openai-compatible
  model: HuggingFaceTB/SmolVLM-256M-Instruct
  base_url: http://127.0.0.1:8000/v1
  actions: json # It makes no native tool calls.
  max_tokens: 200
  context: {images: 1, tokens: 6000}
  extra_body: {chat_template_kwargs: {do_image_splitting: false}} # One small view of each image: ten times faster.
  price: {input: 0, output: 0}
concurrency: 1
episode_budget: {steps: 3} # Remove this for a model that can play.
