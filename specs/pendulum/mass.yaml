# Heavier and lighter balls take turns on the string: does the period stay the same?
id: pendulum/mass
track: wm
category: natural-science
environment: pendulum
cases: 8
instruction: >-
  A fixed camera looks at a pendulum in front of a board, with a gravity panel on its left and a rack of balls on its right.
  Show the step below. Nothing else changes.
script: {recipe: mass, steps: 6, up_to: 7, seconds: 5}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: period
    kind: rule
    always: "state.period == truth.period"
  - id: one-of-each
    kind: shared-state
    always: "state.bobs.all(bob, !state.bobs[bob].contains(' and '))"
    question: Is there at most one ball of each colour?
