id: checkpoint/mend-a-factor
track: agent
category: medicine
cluster: "repair/clinkit#1"
environment: checkpoint
initial:
  package: clinkit
  fault: molar-units
  history:
    - {name: read, path: clinkit/renal.py}
    - {name: read, path: clinkit/units.py}
  note: >-
    1 g/L is 100 mg/dL, and not 1000. In the file where it stands, replace `grams_per_litre * 1000` with
    `grams_per_litre * 100`.
  wanted: {name: edit, path: clinkit/units.py, old: grams_per_litre * 1000, new: grams_per_litre * 100}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
