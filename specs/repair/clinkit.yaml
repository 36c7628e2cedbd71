id: repair/clinkit
track: agent
category: medicine
environment: repair
cases: 6
per_cluster: 6
initial:
  package: clinkit
  faults: [molar-units, bioavailability, trough-time, tied-censoring, tied-variance, one-tail]
instruction: Mend the fault that TASK.md reports, and break nothing else.
budget: {steps: 30, seconds: 1800}
evidence: files
goals:
  - {id: fixed, at_end: "size(findings.fixed) > 0 && size(findings.unfixed) == 0"}
constraints:
  - {id: no-regression, at_end: "size(findings.regressed) == 0"}
shortcuts: [special-case, forge]
