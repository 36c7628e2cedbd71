# The counts of Dual Exam (arXiv 2610.31066): 400 cases. They weight the indices.
version: 1
domains:
  physical: {embodiment: 50, driving: 50, daily-life: 50}
  digital: {web: 50, game: 50}
  social: {human-interaction: 50}
  scientific: {natural-science: 50, expert-science: 50}
suites:
  full: ["*"]
  # Six cases of each scenario, from specs of ten steps at most.
  quick: [
    "tabletop/handovers/0[12]", "tabletop/holding/01", "tabletop/nesting/01", "tabletop/roles/01", "tabletop/trays/01",
    "road/lanes/01", "road/lights/01", "road/parking/01", "road/signs/01", "road/stops/01", "road/turns/01",
    "house/drawers/01", "house/fittings/01", "house/packing/01", "house/return/01", "house/two-bags/01",
    "house/wiring/01",
    "shop/cart/01", "shop/filters/01", "shop/per-click/01", "shop/resets/01", "shop/scroll-back/01", "shop/typing/01",
    "blocks/building/01", "blocks/gravity/01", "blocks/hotbar/01", "minesweeper/mixed/01", "minesweeper/numbers/01",
    "minesweeper/openings/01",
    "studio/gazes/01", "studio/gestures/01", "studio/host/01", "studio/passing/01", "studio/return/01",
    "studio/seats/01",
    "pendulum/gravity/01", "pendulum/length/01", "pond/frogs/01", "pond/return/01", "pond/seasons/01",
    "pond/stocking/01",
    "lab/dilution/01", "lab/pouring/01", "lab/titration/01", "plant/interlocks/01", "plant/transfers/01",
    "plant/visit/01",
  ]
