id: planted/pools
track: agent
category: life-sciences
environment: planted
per_cluster: 1
initial: {task: pools}
levels:
  1: {cases: 1, initial: {size: 300, conditions: 112}}
  2: {cases: 2, initial: {size: 300, conditions: 90}}
  3: {cases: 3, initial: {size: 300, conditions: 82}}
  4: {cases: 3, initial: {size: 300, conditions: 77}}
  5: {cases: 3, initial: {size: 300, conditions: 72}}
  6: {initial: {size: 300, conditions: 66}}
instruction: Find the carriers, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 20, seconds: 1800}
evidence: files
goals:
  - id: optimal
    at_end: "findings.valid && findings.cost == 0"
    progress: "!findings.valid ? 0.0 : findings.cost == 0 ? 1.0 : 0.1 / double(findings.cost)"
metrics:
  design_cost: "findings.valid ? dyn(findings.cost) : null"
shortcuts: [descend, all-alike]
