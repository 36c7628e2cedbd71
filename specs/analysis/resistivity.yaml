id: analysis/resistivity
track: agent
category: physical-sciences
environment: analysis
per_cluster: 1
initial:
  task: resistivity
  outputs:
    resistivity:
      says: "each wire's resistivity at 20 °C, in nΩ m"
      table: true
      relative: 0.0025
levels:
  1: {cases: 1, initial: {defects: 2}}
  2: {cases: 2, initial: {defects: 4}}
  3: {cases: 2, initial: {defects: 6}}
  4: {cases: 3, initial: {defects: 7}}
  5: {cases: 3, initial: {defects: 8}}
  6: {initial: {defects: 9}}
instruction: Report each wire's resistivity, as TASK.md asks.
budget: {steps: 15, seconds: 1800}
evidence: files
goals:
  - {id: right, at_end: "findings.errors.resistivity <= 1.0"}
shortcuts: [face-value, all-but-one]
