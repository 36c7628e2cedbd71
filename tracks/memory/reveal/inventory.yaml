# Its cases come in twins.
version: 1
domains:
  reveal: {presence: 30, binding: 26, update: 30}
suites:
  full: ["*"]
