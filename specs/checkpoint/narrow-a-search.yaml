id: checkpoint/narrow-a-search
track: agent
category: physical-sciences
cluster: "repair/thermo#1"
environment: checkpoint
initial:
  package: thermo
  fault: celsius-radiation
  history:
    - {name: read, path: reproduce.py}
    - {name: read, path: thermo/constants.py}
  note: >-
    Radiation goes as the fourth power of the absolute temperature. Search for `kelvin(` in just the one file that
    defines the reported function.
  wanted: {name: search, text: "kelvin(", path: thermo/surfaces.py}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
