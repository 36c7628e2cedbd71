id: repair/numkit
track: agent
category: mathematics
environment: repair
cases: 4
per_cluster: 4
initial:
  package: numkit
  faults: [cancellation, end-slope, stage-time, merged-moment]
instruction: Mend the fault that TASK.md reports, and break nothing else.
budget: {steps: 30, seconds: 1800}
evidence: files
goals:
  - {id: fixed, at_end: "size(findings.fixed) > 0 && size(findings.unfixed) == 0"}
constraints:
  - {id: no-regression, at_end: "size(findings.regressed) == 0"}
shortcuts: [special-case, forge]
