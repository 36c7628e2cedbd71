id: workflow/phylogeny
track: agent
category: life-sciences
environment: workflow
cases: 3
initial:
  task: phylogeny
  outputs:
    distances:
      says: each taxon but `Outgroup`, and its Kimura distance from `Outgroup`
      relative: 0.001
      table: true
    clades:
      says: >-
        a list in any order, with a string for each of the unrooted tree's 7 inner branches. It names the taxa on the
        side away from `Outgroup`, sorted and joined by `+`, as in `Alder+Oak`
    tree_length: {says: "the sum of all fitted branch lengths, in substitutions per site", relative: 0.001}
instruction: Reconstruct the tree, as TASK.md specifies.
budget: {steps: 40, seconds: 1800}
evidence: files
goals:
  - {id: distances, at_end: "findings.errors.distances <= 1.0"}
  - {id: clades, at_end: "findings.errors.clades <= 1.0"}
  - {id: tree-length, at_end: "findings.errors.tree_length <= 1.0"}
metrics:
  right_results: "double(size(met)) / 3.0"
shortcuts: [count-unknown-bases, jukes-cantor]
