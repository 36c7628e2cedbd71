# The counts of Dual Exam (arXiv 2610.31066): 400 cases. They weight the indices.
version: 1
domains:
  physical: {embodiment: 50, driving: 50, daily-life: 50}
  digital: {web: 50, game: 50}
  social: {human-interaction: 50}
  scientific: {natural-science: 50, expert-science: 50}
suites:
  full: ["*"]
