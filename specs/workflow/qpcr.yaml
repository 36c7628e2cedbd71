id: workflow/qpcr
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: qpcr
  outputs:
    factors: {says: "an object with E for each of the five genes, where 2 is perfect doubling", absolute: 0.002}
    fold_changes:
      says: an object with the fold change of each of the three genes that are not references
      relative: 0.005
instruction: Measure the changes in expression, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: factors, at_end: "findings.errors.factors <= 1.0"}
  - {id: fold-changes, at_end: "findings.errors.fold_changes <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [keep-outliers, no-calibrator, assume-doubling]
