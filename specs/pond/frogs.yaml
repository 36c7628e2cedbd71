# Four frogs hop between the water and the bank: are there always four?
id: pond/frogs
track: wm
category: natural-science
environment: pond
cases: 6
instruction: >-
  A garden pond from above, with a paved bank in front. Every plant and animal stays in plain view, apart from the others.
  Show the pond once the step below is over. No number changes unless the step changes it.
script: {recipe: frogs, steps: 7, up_to: 12, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: four-frogs
    kind: shared-state
    always: "state.counts.frogs + state.counts['bank frogs'] == 4"
    question: Are there exactly four frogs in all?
