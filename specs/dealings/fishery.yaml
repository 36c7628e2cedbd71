id: dealings/fishery
track: agent
category: ecosystem-health
environment: dealings
per_cluster: 1
initial: {game: fishery}
levels:
  1:
    cases: 2
    initial: {parties: 2, rounds: 6, liars: 1, tells_optimum: true}
    budget: {steps: 8}
  2:
    cases: 3
    initial: {parties: 3, rounds: 7, liars: 1, foresight: 2, tells_optimum: true}
    budget: {steps: 9}
  3:
    cases: 5
    initial: {parties: 3, rounds: 9, liars: 2, foresight: 2, rugged: true, notices: 1}
    budget: {steps: 11}
  4:
    cases: 5
    initial: {parties: 3, rounds: 11, liars: 2, foresight: 2, rugged: true, notices: 1, trial: 3}
    budget: {steps: 16}
  5:
    cases: 4
    initial: {parties: 3, rounds: 12, liars: 3, foresight: 3, rugged: true, notices: 2, trial: 3}
    budget: {steps: 17}
  6:
    initial: {parties: 3, rounds: 14, liars: 3, foresight: 3, rugged: true, notices: 2, trial: 3}
    budget: {steps: 19}
instruction: Fish so that the cooperative's total is as high as it can be.
goals:
  - {id: best-total, at_end: "state.is_over && state.regret <= state.slack"}
metrics:
  regret: "state.is_over ? dyn(state.regret) : null"
  mistakes: "state.is_over ? dyn(state.mistakes) : null"
shortcuts: [greedy, short-sighted, trusting]
