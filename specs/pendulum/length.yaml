# The string is wound in and out between swings: does the period follow its length?
id: pendulum/length
track: wm
category: natural-science
environment: pendulum
cases: 8
instruction: >-
  A fixed camera looks at a pendulum in front of a board, with a gravity panel on its left and a rack of balls on its right.
  Show the step below. Nothing else changes.
script: {recipe: length, steps: 6, up_to: 8, seconds: 5}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: period
    kind: rule
    always: "state.period == truth.period"
