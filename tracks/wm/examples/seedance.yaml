# Seedance, on BytePlus ModelArk: each step is a clip that starts from the last frame of the one before.
name: seedance
generator:
  provider: seedance
  model: dreamina-seedance-2-5-260628
  resolution: 720p
  # base_url: https://ark.cn-beijing.volces.com/api/v3 # in China, where the model is doubao-seedance-2-5-260628
  # api_key_env: ARK_API_KEY
  # No price is built in, and the budget needs one. Give yours, in dollars per million tokens:
  # price: {output: N}
concurrency: 4
budget: {usd: 50}
