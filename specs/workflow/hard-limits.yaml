id: workflow/hard-limits
track: agent
category: mathematics
environment: workflow
cases: 3
initial:
  task: hard-limits
  outputs:
    oscillating: {says: "A", relative: 1.0e-6}
    principal_value: {says: "B", relative: 1.0e-6}
    series: {says: "C", relative: 1.0e-6}
    log_integral: {says: "D", absolute: 1.0e-5}
instruction: Evaluate the four limits, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: oscillating, at_end: "findings.errors.oscillating <= 1.0"}
  - {id: principal-value, at_end: "findings.errors.principal_value <= 1.0"}
  - {id: series, at_end: "findings.errors.series <= 1.0"}
  - {id: log-integral, at_end: "findings.errors.log_integral <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [cut-the-integral, cut-the-series]
