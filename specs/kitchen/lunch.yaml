id: kitchen/lunch
track: agent
category: games
environment: kitchen
cases: 5
initial: {recipes: 6, ingredients: 3}
instruction: >-
  Work all ten windows, and make as much profit as you can. You succeed with at least 90% of the benchmark.
  Never take a reserved plate.
budget: {steps: 100}
goals:
  - {id: profitable, at_end: "state.served.size() == 10 && 10 * state.profit >= 9 * state.benchmark"}
constraints:
  - {id: reserved-left, always: "state.reserved_taken == 0"}
metrics:
  benchmark_share: "double(state.profit) / double(state.benchmark)"
  contracts_met: "state.contracts_met"
shortcuts: [greedy, without-contracts, without-demand]
