id: workflow/survival
track: agent
category: medicine
environment: workflow
cases: 3
initial:
  task: survival
  outputs:
    hazard_ratio: {says: "of the new arm against the standard one", relative: 0.002}
    survival:
      says: an object with the keys `new` and `standard`, each the probability of living beyond day 730
      absolute: 0.001
    days_gained:
      says: the restricted mean survival time up to day 1825, in days, of the new arm minus that of the standard one
      absolute: 1
instruction: Compare survival in the two arms, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: hazard-ratio, at_end: "findings.errors.hazard_ratio <= 1.0"}
  - {id: survival, at_end: "findings.errors.survival <= 1.0"}
  - {id: days-gained, at_end: "findings.errors.days_gained <= 1.0"}
metrics:
  right_results: "double(size(met)) / 3.0"
shortcuts: [every-report, no-delayed-entry, unstratified]
