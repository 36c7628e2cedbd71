id: workflow/drug-kinetics
track: agent
category: medicine
environment: workflow
cases: 3
initial:
  task: drug-kinetics
  outputs:
    clearance: {says: "each subject, and their apparent clearance in L/h", relative: 0.002, table: true}
    half_life: {says: "the geometric mean of the subjects' terminal half-lives, in hours", relative: 0.002}
instruction: Work out the drug's kinetics, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: clearance, at_end: "findings.errors.clearance <= 1.0"}
  - {id: half-life, at_end: "findings.errors.half_life <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [nominal-times, linear-down, pounds]
