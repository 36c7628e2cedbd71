# Veo, on Vertex AI. It needs the extra `google`, and credentials: `dualexam doctor` says how to get them.
name: veo
generator:
  provider: veo
  model: veo-3.1-generate-001
  # project: my-project # or set GOOGLE_CLOUD_PROJECT
  location: us-central1
  resolution: 720p
  # No price is built in, and the budget needs one. Give yours, in dollars per second of video with no audio:
  # price: {second: N}
concurrency: 4
budget: {usd: 50}
