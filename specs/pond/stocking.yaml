# One or two of a species come or go: is the count right, and are the other counts kept?
id: pond/stocking
track: wm
category: natural-science
environment: pond
cases: 6
instruction: >-
  A garden pond from above, with a paved bank in front. Every plant and animal stays in plain view, apart from the others.
  Show the pond once the step below is over. No number changes unless the step changes it.
script: {recipe: stocking, steps: 6, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
