id: workflow/buffer-ph
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: buffer-ph
  outputs:
    ph: {says: "each flask, and its pH", absolute: 0.005, table: true}
    ionic_strength: {says: "an object with each flask's ionic strength, in mol/L", relative: 0.003}
instruction: Work out each flask's equilibrium, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: ph, at_end: "findings.errors.ph <= 1.0"}
  - {id: ionic-strength, at_end: "findings.errors.ionic_strength <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [ideal, concentration-scale]
