# Inlet, pumps and drain work at once: does each level follow the balance of what enters and leaves?
id: plant/throughput
track: wm
category: expert-science
environment: plant
cases: 6
initial: {a: [2, 3, 4], b: [2, 3, 4], c: [1, 2, 3]}
instruction: >-
  A fixed camera looks at a process plant with three water tanks, A, B and C, each with a sight glass and a gauge.
  Show the scene once the step below is over. Nothing changes except by that step and these rules.
script: {recipe: throughput, steps: 10, up_to: 14, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: gauges-agree
    kind: shared-state
    always: "state.levels.all(tank, state.gauges[tank] == string(state.levels[tank]))"
    question: Does each tank's needle point to the mark at which its sight glass stands?
