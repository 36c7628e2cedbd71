id: checkpoint/check-the-fix
track: agent
category: life-sciences
cluster: "repair/seqlab#1"
environment: checkpoint
initial:
  package: seqlab
  fault: exon-order
  history:
    - {name: read, path: seqlab/features.py}
    - name: edit
      path: seqlab/features.py
      old: '"".join(map(reverse_complement, pieces))'
      new: reverse_complement("".join(pieces))
  note: >-
    On the minus strand the exons now come in the right order. See whether the reported instance is mended, by the
    very command that the report gives.
  wanted: {name: run, command: python reproduce.py}
instruction: Make the next tool call.
budget: {steps: 1}
goals:
  - {id: matched, at_end: "state.made == state.wanted"}
shortcuts: [repeat, near-miss]
