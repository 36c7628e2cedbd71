# Delayed reveal with the revision loop: dualexam memory reveal --config revise.yaml --dry-run
name: seedance-revised
generator:
  provider: seedance
  model: dreamina-seedance-2-5-260628
  resolution: 480p
  # No price is built in, and the budget needs one. Give yours, in dollars per million tokens:
  # price: {output: N}
agent: openai:gpt-6-astra # the reviser. Leave it out for the rule-based one
revise:
  candidates: 5
  arms: [rewrite, answer-only, new-seeds, open-only, target-withheld]
  selectors: [oracle, target-blind]
# second_judge: google:gemini-3.8-flash
concurrency: 4
budget: {usd: 50}
