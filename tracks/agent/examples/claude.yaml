# An Anthropic model, through the Messages API.
name: claude
agent:
  provider: anthropic
  model: claude-opus-5-5
  thinking: adaptive
  # effort: high
  # base_url: http://127.0.0.1:8000
  # api_key_env: ANTHROPIC_API_KEY
concurrency: 16
budget: {usd: 50}
