id: planted/trial-arms
track: agent
category: medicine
environment: planted
per_cluster: 1
initial: {task: trial-arms}
levels:
  1: {cases: 1, initial: {size: 44, conditions: 5}}
  2: {cases: 1, initial: {size: 64, conditions: 8}}
  3: {cases: 3, initial: {size: 76, conditions: 9}}
  4: {cases: 2, initial: {size: 88, conditions: 11}}
  5: {cases: 2, initial: {size: 100, conditions: 12}}
  6: {initial: {size: 120, conditions: 15}}
instruction: Allocate the clinics, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 20, seconds: 1800}
evidence: files
goals:
  - id: optimal
    at_end: "findings.valid && findings.cost == 0"
    progress: "!findings.valid ? 0.0 : findings.cost == 0 ? 1.0 : 0.1 / double(findings.cost)"
metrics:
  design_cost: "findings.valid ? dyn(findings.cost) : null"
shortcuts: [descend, all-alike]
