id: workflow/enzyme-inhibition
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: enzyme-inhibition
  outputs:
    model: {says: "the best model's name, spelt as above"}
    vmax: {says: "its Vmax, in micromolar NADH per minute", relative: 0.005}
    km: {says: "its Km, in micromolar", relative: 0.005}
    ki: {says: "its Ki, in micromolar", relative: 0.005}
instruction: Find how the inhibitor acts, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: model, at_end: "findings.errors.model <= 1.0"}
  - {id: vmax, at_end: "findings.errors.vmax <= 1.0"}
  - {id: km, at_end: "findings.errors.km <= 1.0"}
  - {id: ki, at_end: "findings.errors.ki <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [whole-curve, no-blank]
