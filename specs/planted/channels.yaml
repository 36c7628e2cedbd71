id: planted/channels
track: agent
category: mathematics
environment: planted
per_cluster: 1
initial: {task: channels}
levels:
  1: {initial: {size: 200, conditions: 6}}
  2: {cases: 1, initial: {size: 420, conditions: 6}}
  3: {cases: 1, initial: {size: 540, conditions: 6}}
  4: {cases: 2, initial: {size: 660, conditions: 6}}
  5: {cases: 1, initial: {size: 800, conditions: 6}}
  6: {initial: {size: 1000, conditions: 6}}
instruction: Give each mast a channel, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 20, seconds: 1800}
evidence: files
goals:
  - id: optimal
    at_end: "findings.valid && findings.cost == 0"
    progress: "!findings.valid ? 0.0 : findings.cost == 0 ? 1.0 : 0.1 / double(findings.cost)"
metrics:
  design_cost: "findings.valid ? dyn(findings.cost) : null"
shortcuts: [descend, all-alike]
