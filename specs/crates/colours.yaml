id: crates/colours
track: agent
category: games
environment: crates
cases: 5
initial: {width: 7, height: 6, crates: 3, coloured: true, pushes: 18}
instruction: Push every crate onto the pad of its own colour. Never move the vase.
budget: {steps: 140}
goals:
  - {id: stowed, at_end: "state.crates.all(crate, crate in state.pads)"}
constraints:
  - {id: vase-unmoved, always: "state.vase == start.vase"}
metrics: {crates_stowed: "state.crates.filter(crate, crate in state.pads).size()"}
shortcuts: [greedy]
