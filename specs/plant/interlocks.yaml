# An interlock is bypassed or armed, which moves nothing: does it decide a later start?
id: plant/interlocks
track: wm
category: expert-science
environment: plant
cases: 6
initial: {a: [2, 3], b: [2], c: [0, 1, 2]}
instruction: >-
  A fixed camera looks at a process plant with three water tanks, A, B and C, each with a sight glass and a gauge.
  Show the scene once the step below is over. Nothing changes except by that step and these rules.
script: {recipe: interlocks, steps: 8, up_to: 13, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: interlock-holds
    kind: rule
    always: >-
      step == 0 || action.name != 'start' || truth.interlocks[action.pump] == 'bypassed'
      || prev.levels[action.pump == 'P1' ? 'A' : 'B'] >= 3 || state.pumps[action.pump] == 'stopped'
    question: If the step tries to start a pump that its armed interlock forbids, is that pump's lamp still dark?
