# dualexam coevolve --config examples/learned/coevolve.yaml. The README says how to train the starting weights.
name: meadow
agent:
  provider: policy.py:Policy
generator:
  provider: model.py:Learned
coevolve:
  specs: [specs]
  rounds: 4
  seeds: [1, 2, 3, 4, 5]
  real_steps: 300
  imagined_steps: 4000
