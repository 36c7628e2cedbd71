# What a seeded store is made from. Each kind has a picture of the same name in site/pictures.svg.
first_names: [Alder, Harbour, Juniper, Larch, Meadow, Pebble, Rowan, Saffron, Thistle, Willow, Cobble, Heron]
last_names: [House, Supply, Market, Goods, Corner, Trading, Works, Yard]
ranges: [Arlo, Brook, Cove, Dune, Fjord, Grove, Heath, Isle]
kinds: # with the lowest and the highest price
  mug: [8, 30]
  lamp: [25, 140]
  armchair: [70, 190]
  kettle: [20, 90]
  vase: [12, 70]
  clock: [15, 85]
  backpack: [30, 130]
  teapot: [18, 75]
  umbrella: [14, 55]
  bottle: [9, 40]
  radio: [35, 150]
  sweater: [30, 120]
paints: {red: "#d9342f", yellow: "#eeb51c", green: "#2f9e4f", blue: "#2b78d4", purple: "#9444c4"}
themes:
  - {accent: "#0b7f78", dark: "#10393a", paper: "#e9f1ee", tint: "#cde3dc", radius: 10}
  - {accent: "#c6481c", dark: "#3b2319", paper: "#f5eee5", tint: "#ecd8c2", radius: 6}
  - {accent: "#2657c9", dark: "#16234a", paper: "#eaeef6", tint: "#d0dbf0", radius: 12}
  - {accent: "#b0205f", dark: "#3d1630", paper: "#f5ecef", tint: "#ebd2dc", radius: 14}
  - {accent: "#3a7d1e", dark: "#22331b", paper: "#eff1e5", tint: "#d9e2c3", radius: 4}
  - {accent: "#6433c4", dark: "#271a48", paper: "#eeecf5", tint: "#dad3ee", radius: 8}
offers:
  - Free returns for 60 days on every order
  - Order before noon and we ship the same day
  - Gift wrapping is on us, all season long
  - New colours have arrived in every range
filters: {in_stock: In stock, on_sale: On sale, free_delivery: Free delivery, new_in: New in}
