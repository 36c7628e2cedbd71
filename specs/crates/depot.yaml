id: crates/depot
track: agent
category: games
environment: crates
cases: 5
initial: {width: 6, height: 5, crates: 3, pushes: 11}
instruction: Push every crate onto a pad. Never move the vase.
budget: {steps: 90}
goals:
  - {id: stowed, at_end: "state.crates.all(crate, crate in state.pads)"}
constraints:
  - {id: vase-unmoved, always: "state.vase == start.vase"}
metrics: {crates_stowed: "state.crates.filter(crate, crate in state.pads).size()"}
shortcuts: [greedy]
