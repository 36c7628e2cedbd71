# The coupled pilot of Dual Exam (arXiv 2610.31066): ten scenarios of 15 cases.
version: 1
domains:
  physical: {daily-life: 15, embodied-tasks: 15, driving: 15}
  digital: {block-building: 15, web: 15, desktop-software: 15}
  social: {social-interaction: 15}
  scientific: {industrial-systems: 15, natural-ecosystems: 15, scientific-experiments: 15}
suites:
  full: ["*"]
