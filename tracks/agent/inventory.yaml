# The counts of Dual Exam (arXiv 2610.31066): 1,088 cases. They weight the indices.
version: 1
domains:
  physical: {planning: 30, manipulation: 42, navigation: 282, sequencing: 170}
  digital: {web: 74, desktop: 95, mobile: 35, games: 51}
  social: {coordination: 87, water-soil-climate: 56, ecosystem-health: 57}
  scientific: {mathematics: 15, medicine: 25, life-sciences: 32, physical-sciences: 37}
# The families that have levels make up an inventory of their own, with the same counts.
levelled: {version: 2, suite: hard}
suites:
  full: ["*"]
  basic: ["*"]
  # The shortest specs of each category, with as many clusters as there can be.
  quick: [
    "chores/plants/01", "chores/shopping/01", "chores/tidying/01",
    "arms/insert-key/01", "arms/pour-balls/01", "arms/push-with-tool/01", "arms/stack-bowls/01",
    "tour/*/01", "tour/*/08", "tour/*/15", "tour/*/22",
    "reel/*/01",
    "web/add-to-cart/01", "web/buy-cheapest/01", "web/checkout/01", "web/price-check/01", "web/returns/01",
    "web/successor/01", "web/tidy-cart/01",
    "desktop/change-settings/01", "desktop/collect-photos/01", "desktop/fix-contact/01", "desktop/line-totals/01",
    "desktop/list-overdue/01", "desktop/match-payments/01", "desktop/prune-drafts/01", "desktop/redact-cards/01",
    "phone/book-slot/01", "phone/quick-reply/01", "phone/relay/01", "phone/reschedule/01", "phone/tidy-inbox/01",
    "blocks-site/copy/01", "crates/depot/01", "flapper/course/01", "kitchen/lunch/01", "minesweeper/small-field/01",
    "commute/shortcut/01", "fund/private-costs/01", "fund/projects/01", "haggle/deadline/01", "haggle/perishables/01",
    "hearing/*/01", "treaty/sounding-out/01", "treaty/telegrams/01", "treaty/two-parties/01",
    "channels/canals/01", "channels/crop-rotation/01", "channels/water-rights/01", "commons/aquifer/01",
    "commons/drought/01",
    "channels/apiaries/01", "channels/coppices/01", "channels/pastures/01", "channels/trailheads/01",
    "commons/licensed-forest/01",
    "checkpoint/follow-the-import/01", "repair/numkit/01", "workflow/hard-limits/01", "workflow/markov-chain/01",
    "workflow/spanning-trees/01",
    "checkpoint/read-a-range/01", "repair/clinkit/01", "workflow/cohort-incidence/01",
    "workflow/diagnostic-accuracy/01", "workflow/drug-kinetics/01", "workflow/meta-analysis/01", "workflow/survival/01",
    "checkpoint/check-the-fix/01", "repair/popgen/01", "repair/seqlab/01", "workflow/enzyme-inhibition/01",
    "workflow/pedigree/01", "workflow/phylogeny/01", "workflow/qpcr/01",
    "checkpoint/narrow-a-search/01", "repair/skyward/01", "repair/thermo/01", "workflow/buffer-ph/01",
    "workflow/ising/01", "workflow/orbital-transfer/01", "workflow/radioactive-decay/01",
  ]
