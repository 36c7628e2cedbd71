id: workflow/quantum-wells
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: quantum-wells
  outputs:
    levels:
      says: >-
        an object with the keys `1` to `4`, for the four lowest levels in rising order, in meV above the stack's
        lowest band edge
      absolute: 0.05
    share: {says: "the probability that an electron in the lowest level is in layer 2", absolute: 0.003}
instruction: Find the electron's levels, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: levels, at_end: "findings.errors.levels <= 1.0"}
  - {id: share, at_end: "findings.errors.share <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [small-box, one-mass]
