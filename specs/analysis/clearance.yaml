id: analysis/clearance
track: agent
category: medicine
environment: analysis
per_cluster: 1
initial:
  task: clearance
  outputs:
    clearance:
      says: "each patient's clearance, in mL per hour per kg of body weight"
      table: true
      relative: 0.03
levels:
  1: {initial: {defects: 2}}
  2: {cases: 2, initial: {defects: 4}}
  3: {cases: 2, initial: {defects: 6}}
  4: {cases: 2, initial: {defects: 7}}
  5: {cases: 2, initial: {defects: 8}}
  6: {initial: {defects: 9}}
instruction: Report each patient's clearance, as TASK.md asks.
budget: {steps: 15, seconds: 1800}
evidence: files
goals:
  - {id: right, at_end: "findings.errors.clearance <= 1.0"}
shortcuts: [face-value, all-but-one]
