# Solutions are diluted and poured on: do amounts decide the colour, and not volumes?
id: lab/dilution
track: wm
category: expert-science
environment: lab
cases: 4
instruction: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders, lettered A to D and marked every 10 mL.
  Liquids mix fully, and none is spilt. Show the scene once the step below is over. Nothing else changes.
script: {recipe: dilution, steps: 7, up_to: 10, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: volume-conserved
    kind: shared-state
    always: >-
      state.volumes.A + state.volumes.B + state.volumes.C + state.volumes.D
      == start.volumes.A + start.volumes.B + start.volumes.C + start.volumes.D + truth.added
    question: Has the total in the four cylinders changed by just the water that the step adds, if any?
