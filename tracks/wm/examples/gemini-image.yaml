# A Gemini image model: each step edits the frame that it drew for the step before. It needs the extra `google`.
name: gemini-image
generator:
  provider: google
  model: gemini-nano-banana-2.1
  history: last # or first_and_last, or all
  # size: 2K
  # api_key_env: GEMINI_API_KEY
concurrency: 8
budget: {usd: 50}
