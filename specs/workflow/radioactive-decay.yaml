id: workflow/radioactive-decay
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: radioactive-decay
  outputs:
    half_lives: {says: "an object with the keys `short` and `long`, in seconds", relative: 0.002}
    initial_rates:
      says: an object with the same keys, each that isotope's true rate when the irradiation ended, per second
      relative: 0.003
instruction: Find the two half-lives, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: half-lives, at_end: "findings.errors.half_lives <= 1.0"}
  - {id: initial-rates, at_end: "findings.errors.initial_rates <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [rate-at-midpoint, no-background, no-dead-time]
