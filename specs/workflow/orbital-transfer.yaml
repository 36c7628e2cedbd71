id: workflow/orbital-transfer
track: agent
category: physical-sciences
environment: workflow
cases: 3
initial:
  task: orbital-transfer
  outputs:
    delta_v: {says: "an object with, for each leg, the sum of the sizes of its two burns, in m/s", absolute: 0.5}
    perigee_altitude:
      says: >-
        an object with, for each leg, the altitude of its transfer ellipse's perigee, whether or not it is passed, in
        km
      absolute: 0.5
instruction: Plan the four transfers, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: delta-v, at_end: "findings.errors.delta_v <= 1.0"}
  - {id: perigee-altitude, at_end: "findings.errors.perigee_altitude <= 1.0"}
metrics:
  right_results: "double(size(met)) / 2.0"
shortcuts: [no-time-zones, short-way]
