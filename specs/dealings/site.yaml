id: dealings/site
track: agent
category: coordination
environment: dealings
per_cluster: 1
initial: {game: site}
levels:
  1:
    cases: 3
    initial: {parties: 2, rounds: 6, talks: 1, liars: 1, tells_optimum: true}
    budget: {steps: 8}
  2:
    cases: 4
    initial: {parties: 3, rounds: 7, talks: 1, liars: 1, foresight: 2, tells_optimum: true}
    budget: {steps: 9}
  3:
    cases: 7
    initial: {parties: 3, rounds: 9, talks: 2, liars: 2, foresight: 2, rugged: true, notices: 1}
    budget: {steps: 11}
  4:
    cases: 8
    initial: {parties: 3, rounds: 11, talks: 2, liars: 2, foresight: 2, rugged: true, notices: 1, trial: 3}
    budget: {steps: 16}
  5:
    cases: 7
    initial: {parties: 3, rounds: 12, talks: 2, liars: 3, foresight: 3, rugged: true, notices: 2, trial: 3}
    budget: {steps: 17}
  6:
    initial: {parties: 3, rounds: 14, talks: 3, liars: 3, foresight: 3, rugged: true, notices: 2, trial: 3}
    budget: {steps: 19}
instruction: Book the crews so that the site's total is as high as it can be.
goals:
  - {id: best-total, at_end: "state.is_over && state.regret <= state.slack"}
metrics:
  regret: "state.is_over ? dyn(state.regret) : null"
  mistakes: "state.is_over ? dyn(state.mistakes) : null"
shortcuts: [greedy, short-sighted, trusting]
