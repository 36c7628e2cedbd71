id: optimise/optical-coating
track: agent
category: physical-sciences
environment: optimise
initial: {task: optical-coating, submissions: 10}
instruction: Design the best coating that you can, as TASK.md specifies, and submit it. You have an hour of running time.
budget: {steps: 60, seconds: 3600}
goals:
  - id: best-known
    at_end: "state.valid > 0 && state.raw >= 99.9"
    progress: "state.valid > 0 ? state.raw / 100.0 : 0.0"
metrics:
  raw_score: "state.raw"
  submissions: "state.submitted"
shortcuts: [starter, bend-the-rules]
