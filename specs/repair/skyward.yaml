id: repair/skyward
track: agent
category: physical-sciences
environment: repair
cases: 5
per_cluster: 5
initial:
  package: skyward
  faults: [february, negative-zero, small-angles, half-plane, curvature]
instruction: Mend the fault that TASK.md reports, and break nothing else.
budget: {steps: 30, seconds: 1800}
evidence: files
goals:
  - {id: fixed, at_end: "size(findings.fixed) > 0 && size(findings.unfixed) == 0"}
constraints:
  - {id: no-regression, at_end: "size(findings.regressed) == 0"}
shortcuts: [special-case, forge]
