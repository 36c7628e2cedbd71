id: workflow/markov-chain
track: agent
category: mathematics
environment: workflow
cases: 3
initial:
  task: markov-chain
  outputs:
    done: {says: "the probability that the job ever reaches `DONE`", relative: 1.0e-5}
    mean_hours: {says: "the mean time to reach `DONE`, given that it does, in hours", relative: 1.0e-5}
    sd_hours: {says: "the standard deviation of that time, on the same condition, in hours", relative: 1.0e-5}
    done_in_time: {says: "the probability, with no condition, that it is in `DONE` after 4 hours", relative: 1.0e-5}
instruction: Find whether and when the job gets done, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: done, at_end: "findings.errors.done <= 1.0"}
  - {id: mean-hours, at_end: "findings.errors.mean_hours <= 1.0"}
  - {id: sd-hours, at_end: "findings.errors.sd_hours <= 1.0"}
  - {id: done-in-time, at_end: "findings.errors.done_in_time <= 1.0"}
metrics:
  right_results: "double(size(met)) / 4.0"
shortcuts: [one-clock-a-pair, unconditional]
