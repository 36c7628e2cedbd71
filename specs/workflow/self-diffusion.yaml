id: workflow/self-diffusion
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: self-diffusion
  outputs:
    diffusion: {says: "an object with the keys `Li` and `Cl`, in cm^2/s", relative: 0.002}
instruction: Measure how fast the ions diffuse, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: diffusion, at_end: "findings.errors.diffusion <= 1.0"}
metrics:
  right_results: "double(size(met)) / 1.0"
shortcuts: [first-segment, square-cell, keep-the-drift]
