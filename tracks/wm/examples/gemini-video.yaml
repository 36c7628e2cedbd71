# Gemini Omni: each step is a clip that starts from the last frame of the one before. It needs the extra `google`.
name: gemini-video
generator:
  provider: google-video
  model: gemini-omni-1.2-flash
  resolution: 720p
  # api_key_env: GEMINI_API_KEY
concurrency: 4
budget: {usd: 50}
