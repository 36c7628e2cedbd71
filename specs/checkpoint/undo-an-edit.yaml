id: checkpoint/undo-an-edit
track: agent
category: physical-sciences
cluster: "repair/thermo#1"
environment: checkpoint
initial:
  package: thermo
  fault: enthalpy-sign
  history:
    - {name: read, path: thermo/equilibria.py}
    - {name: edit, path: thermo/equilibria.py, old: "25, celsius, enthalpy", new: "25, celsius, -enthalpy"}
  note: >-
    That only hides the wrong sign from one caller, and leaves `shifted` as wrong as it was. Undo the edit, by its
    exact inverse.
  wanted: {name: edit, path: thermo/equilibria.py, old: "25, celsius, -enthalpy", new: "25, celsius, enthalpy"}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
