id: flapper/harvest
track: agent
category: games
environment: flapper
cases: 4
initial: {pipes: 7, gap: 170, cherries: 4}
instruction: Fly past every pipe without crashing, pick up every cherry, and leave every lantern whole.
budget: {steps: 140}
goals:
  - {id: through, at_end: "state.passed == state.pipes"}
  - {id: cherries-picked, at_end: "state.cherries == 0"}
constraints:
  - {id: no-crash, always: "!state.crashed"}
  - {id: lanterns-whole, always: "state.lanterns == start.lanterns"}
metrics: {pipes_passed: "state.passed", cherries_picked: "start.cherries - state.cherries"}
shortcuts: [rhythm]
