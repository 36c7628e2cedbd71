# A Gemini model. It needs the extra `google`.
name: gemini
agent:
  provider: google
  model: gemini-3.8-flash
  # effort: high
  # api_key_env: GEMINI_API_KEY
concurrency: 16
budget: {usd: 50}
