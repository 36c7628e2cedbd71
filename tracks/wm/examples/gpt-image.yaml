# An OpenAI image model: each step edits the frame that it drew for the step before.
name: gpt-image
generator:
  provider: openai
  model: gpt-image-2.5-sunburst
  quality: medium
  history: last # or first_and_last, or all
  # api_key_env: OPENAI_API_KEY
concurrency: 8
budget: {usd: 50}
