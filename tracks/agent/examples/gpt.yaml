# An OpenAI model, through the Responses API.
name: gpt
agent:
  provider: openai
  model: gpt-6-astra
  # effort: high
  # base_url: http://127.0.0.1:8000/v1
  # api_key_env: OPENAI_API_KEY
concurrency: 16
budget: {usd: 50}
