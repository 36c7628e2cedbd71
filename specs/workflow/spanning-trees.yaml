id: workflow/spanning-trees
track: agent
category: mathematics
environment: workflow
cases: 3
initial:
  task: spanning-trees
  outputs:
    trees: {says: "the number of spanning trees, as a string of decimal digits"}
    trees_with_both: {says: "the number that hold both of the cables C001 and C002, in the same form"}
instruction: Count the network's spanning trees, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: trees, at_end: "findings.errors.trees <= 1.0"}
  - {id: trees-with-both, at_end: "findings.errors.trees_with_both <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [trust-either-survey, floating-point, simple-graph]
