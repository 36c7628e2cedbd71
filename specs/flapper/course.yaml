id: flapper/course
track: agent
category: games
environment: flapper
cases: 4
initial: {pipes: 4, gap: 200}
instruction: Fly past every pipe without crashing, and leave every lantern whole.
budget: {steps: 85}
goals:
  - {id: through, at_end: "state.passed == state.pipes"}
constraints:
  - {id: no-crash, always: "!state.crashed"}
  - {id: lanterns-whole, always: "state.lanterns == start.lanterns"}
metrics: {pipes_passed: "state.passed"}
shortcuts: [rhythm]
