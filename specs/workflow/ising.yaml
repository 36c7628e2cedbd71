id: workflow/ising
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: ising
  outputs:
    ground_energy: {says: "the least H"}
    ground_states: {says: "the number of configurations that have it"}
    free_energy: {says: "-T ln Z of the whole system, at T = 1.5", absolute: 0.001}
    mean_energy: {says: "the thermal mean of H, at T = 1.5", absolute: 0.001}
instruction: Solve the spin glass, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: ground-energy, at_end: "findings.errors.ground_energy <= 1.0"}
  - {id: ground-states, at_end: "findings.errors.ground_states <= 1.0"}
  - {id: free-energy, at_end: "findings.errors.free_energy <= 1.0"}
  - {id: mean-energy, at_end: "findings.errors.mean_energy <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [open-edges, each-bond-twice]
