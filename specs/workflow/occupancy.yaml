id: workflow/occupancy
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: occupancy
  outputs:
    coefficients: {says: "an object with the keys `b0`, `b1`, `a0` and `a1`", absolute: 0.01}
    overlooked:
      says: >-
        under the fitted model and given their visits, the expected number of occupied ponds among all those where no
        frog was heard, unvisited ones included
      relative: 0.005
instruction: Estimate the frog's occupancy, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: coefficients, at_end: "findings.errors.coefficients <= 1.0"}
  - {id: overlooked, at_end: "findings.errors.overlooked <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [unvisited-as-silent, silent-is-empty]
