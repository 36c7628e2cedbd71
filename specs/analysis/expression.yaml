id: analysis/expression
track: agent
category: life-sciences
environment: analysis
per_cluster: 1
initial:
  task: expression
  outputs:
    changes:
      says: "for each feature of the kind `gene`, log2 of its transcripts per cell, treated over control"
      table: true
      absolute: 0.06
levels:
  1: {cases: 1, initial: {defects: 2}}
  2: {cases: 1, initial: {defects: 4}}
  3: {cases: 2, initial: {defects: 6}}
  4: {cases: 2, initial: {defects: 7}}
  5: {cases: 3, initial: {defects: 8}}
  6: {initial: {defects: 9}}
instruction: Report each gene's change, as TASK.md asks.
budget: {steps: 15, seconds: 1800}
evidence: files
goals:
  - {id: right, at_end: "findings.errors.changes <= 1.0"}
shortcuts: [face-value, all-but-one]
