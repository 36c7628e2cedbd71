id: workflow/diagnostic-accuracy
track: agent
category: medicine
environment: workflow
cases: 3
initial:
  task: diagnostic-accuracy
  outputs:
    sensitivity: {says: "from 0 to 1", absolute: 0.0005}
    specificity: {says: "from 0 to 1", absolute: 0.0005}
    auc: {says: "the area under the empirical ROC curve of the score, with ties as one half", absolute: 0.0005}
    screening_ppv:
      says: the positive predictive value, from 0 to 1, where 2% of people have the disease
      relative: 0.005
instruction: Estimate the scan's accuracy, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: sensitivity, at_end: "findings.errors.sensitivity <= 1.0"}
  - {id: specificity, at_end: "findings.errors.specificity <= 1.0"}
  - {id: auc, at_end: "findings.errors.auc <= 1.0"}
  - {id: screening-ppv, at_end: "findings.errors.screening_ppv <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [pool-the-clinics, verified-only]
