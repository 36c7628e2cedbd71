id: planted/stacking
track: agent
category: physical-sciences
environment: planted
per_cluster: 1
initial: {task: stacking}
levels:
  1: {cases: 1, initial: {size: 79}}
  2: {cases: 2, initial: {size: 119}}
  3: {cases: 4, initial: {size: 137}}
  4: {cases: 3, initial: {size: 151}}
  5: {cases: 3, initial: {size: 173}}
  6: {initial: {size: 211}}
instruction: Find the stacking, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 20, seconds: 1800}
evidence: files
goals:
  - id: optimal
    at_end: "findings.valid && findings.cost == 0"
    progress: "!findings.valid ? 0.0 : findings.cost == 0 ? 1.0 : 0.1 / double(findings.cost)"
metrics:
  design_cost: "findings.valid ? dyn(findings.cost) : null"
shortcuts: [descend, all-alike]
