id: planted/latin-square
track: agent
category: mathematics
environment: planted
per_cluster: 1
initial: {task: latin-square}
levels:
  1: {initial: {size: 24, conditions: 10}}
  2: {cases: 1, initial: {size: 38, conditions: 13}}
  3: {cases: 1, initial: {size: 47, conditions: 14}}
  4: {cases: 1, initial: {size: 54, conditions: 16}}
  5: {cases: 2, initial: {size: 64, conditions: 17}}
  6: {initial: {size: 80, conditions: 19}}
instruction: Complete the layout, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 20, seconds: 1800}
evidence: files
goals:
  - id: optimal
    at_end: "findings.valid && findings.cost == 0"
    progress: "!findings.valid ? 0.0 : findings.cost == 0 ? 1.0 : 0.1 / double(findings.cost)"
metrics:
  design_cost: "findings.valid ? dyn(findings.cost) : null"
shortcuts: [descend, all-alike]
