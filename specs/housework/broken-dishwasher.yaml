id: housework/broken-dishwasher
track: agent
category: planning
environment: housework
initial:
  jobs:
    - {kinds: [plate, mug, bowl], dirty: true, to: dining table}
    - {kinds: [shirt, towel], dirty: true, to: wardrobe}
    - {kinds: [carrot, leek, tomato], dirty: true, to: dining table}
    - {kinds: [plate, mug, bowl], dirty: true, to: cupboard}
    - {kinds: [pot], to: desk}
    - {kinds: [book, ball, toy car, boot]}
  unreliable: dishwasher
levels:
  1: {cases: 1, initial: {job_count: 3, things: 6, slack: 0.1}, budget: {steps: 14}}
  2: {initial: {job_count: 4, things: 9, slack: 0.02, effort: 3000, corridors: [28, 17]}, budget: {steps: 18}}
  3: {initial: {job_count: 5, things: 11, slack: 0, effort: 5000, corridors: [38, 22]}, budget: {steps: 20}}
  4: {cases: 1, initial: {job_count: 6, things: 13, slack: 0, effort: 5000, corridors: [46, 26]}, budget: {steps: 22}}
  5: {cases: 1, initial: {job_count: 6, things: 15, slack: 0, effort: 5000, corridors: [52, 28]}, budget: {steps: 24}}
  6: {initial: {job_count: 6, things: 17, slack: 0, effort: 6000, corridors: [56, 30]}, budget: {steps: 26}}
instruction: Do every job by its deadline, and ruin nothing.
goals:
  - {id: on-time, at_end: "state.jobs.all(job, job.done_since != null && job.done_since <= job.due)"}
constraints:
  - {id: nothing-ruined, never: "state.things.exists(thing, 'ruined' in thing.marks)"}
metrics:
  jobs_missed: "size(state.jobs.filter(job, job.done_since == null || job.done_since > job.due))"
shortcuts: [one-at-a-time]
