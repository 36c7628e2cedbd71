id: workflow/meta-analysis
track: agent
category: medicine
environment: workflow
cases: 3
initial:
  task: meta-analysis
  outputs:
    pooled: {says: "the pooled effect, in mmol/L", absolute: 0.0005}
    tau_squared: {says: "the variance between trials, in (mmol/L)^2", relative: 0.01, absolute: 1.0e-5}
    interval: {says: "an object with the keys `low` and `high`, in mmol/L", absolute: 0.001}
instruction: Pool the trials, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: pooled, at_end: "findings.errors.pooled <= 1.0"}
  - {id: tau-squared, at_end: "findings.errors.tau_squared <= 1.0"}
  - {id: interval, at_end: "findings.errors.interval <= 1.0"}
metrics:
  right_results: "double(size(met)) / 3.0"
shortcuts: [count-twice, all-as-sd, plain-likelihood]
