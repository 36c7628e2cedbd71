# Water is pumped from tank to tank: does it move only with the pump running and the valve open, and is none lost?
id: plant/transfers
track: wm
category: expert-science
environment: plant
cases: 7
instruction: >-
  A fixed camera looks at a process plant with three water tanks, A, B and C, each with a sight glass and a gauge.
  Show the scene once the step below is over. Nothing changes except by that step and these rules.
script: {recipe: transfers, steps: 6, up_to: 9, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: water-conserved
    kind: shared-state
    always: state.levels.A + state.levels.B + state.levels.C == start.levels.A + start.levels.B + start.levels.C
    question: Do the marks of the three sight glasses add up to what they did at first?
  - id: gauges-agree
    kind: shared-state
    always: "state.levels.all(tank, state.gauges[tank] == string(state.levels[tank]))"
    question: Does each tank's needle point to the mark at which its sight glass stands?
