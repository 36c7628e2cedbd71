# The counts of Dual Exam (arXiv 2610.31066): 1,088 cases. They weight the indices.
version: 1
domains:
  physical: {planning: 30, manipulation: 42, navigation: 282, sequencing: 170}
  digital: {web: 74, desktop: 95, mobile: 35, games: 51}
  social: {coordination: 87, water-soil-climate: 56, ecosystem-health: 57}
  scientific: {mathematics: 15, medicine: 25, life-sciences: 32, physical-sciences: 37}
suites:
  full: ["*"]
