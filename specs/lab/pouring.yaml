# Acid and base are poured between cylinders: does one fall by what the other gains, and is the mixture's colour right?
id: lab/pouring
track: wm
category: expert-science
environment: lab
cases: 5
instruction: >-
  A fixed camera looks at a chemistry bench with four graduated cylinders, lettered A to D and marked every 10 mL.
  Liquids mix fully, and none is spilt. Show the scene once the step below is over. Nothing else changes.
script: {recipe: pouring, steps: 6, up_to: 10, seconds: 4}
goals:
  - {id: effect, facts: change}
constraints:
  - {id: preservation, facts: stay}
  - id: volume-conserved
    kind: shared-state
    always: >-
      state.volumes.A + state.volumes.B + state.volumes.C + state.volumes.D
      == start.volumes.A + start.volumes.B + start.volumes.C + start.volumes.D
    question: Do the four cylinders together hold as much liquid as they did at first?
