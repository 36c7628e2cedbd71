# The counts of Dual Exam (arXiv 2610.31066): 400 cases. They weight the indices.
version: 1
domains:
  physical: {embodiment: 50, driving: 50, daily-life: 50}
  digital: {web: 50, game: 50}
  social: {human-interaction: 50}
  scientific: {natural-science: 50, expert-science: 50}
suites:
  full: ["*"]
  # Six short cases of each scenario, from as many specs as there can be.
  quick: [
    "tabletop/handovers/04", "tabletop/handovers/07", "tabletop/holding/02", "tabletop/nesting/09", "tabletop/roles/06",
    "tabletop/trays/03",
    "road/lanes/01", "road/lights/01", "road/parking/02", "road/signs/03", "road/stops/06", "road/turns/01",
    "house/drawers/01", "house/fittings/02", "house/packing/05", "house/return/04", "house/two-bags/02",
    "house/wiring/01",
    "shop/cart/06", "shop/filters/07", "shop/per-click/02", "shop/resets/05", "shop/scroll-back/05", "shop/typing/01",
    "blocks/building/04", "blocks/gravity/01", "blocks/hotbar/03", "minesweeper/numbers/01", "minesweeper/openings/05",
    "minesweeper/unflags/04",
    "studio/gazes/05", "studio/gestures/05", "studio/host/06", "studio/passing/06", "studio/return/02",
    "studio/seats/02",
    "pendulum/gravity/03", "pendulum/length/01", "pendulum/mass/01", "pond/frogs/04", "pond/return/04",
    "pond/stocking/02",
    "lab/dilution/02", "lab/pouring/05", "lab/titration/02", "lab/weak-acid/01", "plant/transfers/04", "plant/visit/04",
  ]
