# Gravity changes between swings, which moves nothing at once: does the period follow it?
id: pendulum/gravity
track: wm
category: natural-science
environment: pendulum
cases: 9
instruction: >-
  A fixed camera looks at a pendulum in front of a board, with a gravity panel on its left and a rack of balls on its right.
  Show the step below. Nothing else changes.
script: {recipe: gravity, steps: 6, up_to: 8, seconds: 5}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: period
    kind: rule
    always: "state.period == truth.period"
