id: workflow/differential-expression
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: differential-expression
  outputs:
    fold_changes: {says: "each kept gene, and its log2 fold change", absolute: 0.002, table: true}
    significant: {says: "a list of the names of the significant genes, in any order"}
instruction: Find the genes that respond to treatment, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: fold-changes, at_end: "findings.errors.fold_changes <= 1.0"}
  - {id: significant, at_end: "findings.errors.significant <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [keep-the-failed-sample, no-batch, scale-by-totals]
