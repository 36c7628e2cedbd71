id: workflow/radial-velocity
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: radial-velocity
  outputs:
    period: {says: "in days", relative: 1.0e-4}
    eccentricity: {says: "of the orbit", absolute: 0.002}
    semi_amplitude: {says: "K, in m/s", relative: 0.003}
    minimum_mass: {says: "m sin i, in Jupiter masses", relative: 0.003}
instruction: Find the planet's orbit, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: period, at_end: "findings.errors.period <= 1.0"}
  - {id: eccentricity, at_end: "findings.errors.eccentricity <= 1.0"}
  - {id: semi-amplitude, at_end: "findings.errors.semi_amplitude <= 1.0"}
  - {id: minimum-mass, at_end: "findings.errors.minimum_mass <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [half-a-day, keep-poor-spectra]
