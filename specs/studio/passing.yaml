# A ball and a book go from hand to hand: does the giver no longer have them?
id: studio/passing
track: wm
category: human-interaction
environment: studio
cases: 9
instruction: >-
  A fixed camera looks at people in yellow-peaked caps, who sit on a row of four chairs behind a low table.
  Show the scene once the step below is over. Only the person who is named moves.
script: {recipe: passing, steps: 7, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: one-of-each
    kind: shared-state
    always: "state.props.all(prop, !state.props[prop].contains(' and '))"
    question: Is there at most one ball and one book?
