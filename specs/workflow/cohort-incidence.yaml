id: workflow/cohort-incidence
track: agent
category: medicine
environment: workflow
cases: 3
initial:
  task: cohort-incidence
  outputs:
    person_years: {says: "the total follow-up", relative: 0.0005}
    observed: {says: "the number of cases"}
    ratio:
      says: >-
        an object with the standardised incidence ratio (1 if as expected) as `estimate`, and its exact central 95%
        Poisson limits as `low` and `high`
      relative: 0.002
instruction: Compare the cohort's incidence with the population's, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: person-years, at_end: "findings.errors.person_years <= 1.0"}
  - {id: observed, at_end: "findings.errors.observed <= 1.0"}
  - {id: ratio, at_end: "findings.errors.ratio <= 1.0"}
metrics:
  right_results: "double(size(met)) / 3.0"
shortcuts: [every-diagnosis, age-at-entry]
