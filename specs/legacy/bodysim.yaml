id: legacy/bodysim
track: agent
category: medicine
environment: legacy
per_cluster: 1
initial: {package: bodysim}
levels:
  1: {cases: 1, initial: {links: 120, constants: 3, miswired: 1, shared: 1, gauges: 10}}
  2: {cases: 1, initial: {links: 210, constants: 11, miswired: 2, shared: 2, gauges: 9}}
  3: {cases: 2, initial: {links: 270, constants: 14, miswired: 3, shared: 3, gauges: 9}}
  4: {cases: 2, initial: {links: 330, constants: 16, miswired: 4, shared: 3, gauges: 9}}
  5: {cases: 2, initial: {links: 390, constants: 18, miswired: 5, shared: 4, gauges: 9}}
  6: {initial: {links: 570, constants: 20, miswired: 6, shared: 4, gauges: 10}}
instruction: Make the package agree with its original, as TASK.md specifies. You have 30 minutes of running time.
budget: {steps: 25, seconds: 1800}
evidence: files
goals:
  - {id: agrees, at_end: "findings.failed == 0"}
metrics:
  passed_runs: "findings.passed"
shortcuts: [review-only, all-but-one, recite]
