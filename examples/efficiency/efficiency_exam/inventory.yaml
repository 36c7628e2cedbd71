version: 1
domains:
  digital: {puzzles: 2}
suites:
  full: ["*"]
