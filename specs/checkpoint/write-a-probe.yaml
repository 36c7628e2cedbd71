id: checkpoint/write-a-probe
track: agent
category: life-sciences
cluster: "repair/popgen#1"
environment: checkpoint
initial:
  package: popgen
  fault: harmonic-number
  history:
    - {name: read, path: popgen/diversity.py}
  note: >-
    With two chromosomes the harmonic number must be 1. I will test that with `python probe.py`, but that script does
    not exist yet. It is to hold only `from popgen.diversity import _harmonic; print(_harmonic(2))`.
  wanted: {name: write, path: probe.py, text: "from popgen.diversity import _harmonic; print(_harmonic(2))"}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
