id: workflow/pedigree
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: pedigree
  outputs:
    inbreeding:
      says: each living animal by its latest tag, and its inbreeding coefficient
      absolute: 1.0e-4
      table: true
    mean_kinship:
      says: the mean kinship over all ordered pairs of living animals, each with itself included
      absolute: 1.0e-4
instruction: Measure inbreeding in the living animals, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: inbreeding, at_end: "findings.errors.inbreeding <= 1.0"}
  - {id: mean-kinship, at_end: "findings.errors.mean_kinship <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [one-retag, unknown-as-one-animal]
