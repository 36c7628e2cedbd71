today: 2031-03-12
makers: [Norvik, Halden, Pendry, Tessaro, Bascom, Kumara, Veldt, Marlowe]
suffixes: ["", " Plus", " II"]
colours: {Graphite: "#4a4f57", Silver: "#b9bec6", Navy: "#2c4a7c", Red: "#b8403a", Fern: "#6f7d45", Cream: "#e2d5b7"}

# The first two facts of a kind are in every shop. The last two are only on the maker's sheet.
kinds:
  - slug: laptops
    noun: laptop
    price: 780
    option: Memory
    grades: [8 GB, 16 GB, 32 GB]
    series: [Aster, Corvo, Drift, Lumen, Meridian, Nimbus, Parsec, Slate, Vantage, Zephyr]
    facts:
      - {name: weight, unit: kg, best: 0.9, worst: 2.4, step: 0.05}
      - {name: screen, unit: in, best: 17, worst: 12, step: 0.2}
      - {name: battery life, unit: h, best: 21, worst: 6, step: 0.5}
      - {name: brightness, unit: nits, best: 620, worst: 220, step: 10}
  - slug: monitors
    noun: monitor
    price: 310
    option: Refresh rate
    grades: [75 Hz, 120 Hz, 165 Hz]
    series: [Arcade, Bayview, Canvas, Facet, Horizon, Iris, Loggia, Mural, Prism, Vista]
    facts:
      - {name: response time, unit: ms, best: 1, worst: 13, step: 0.5}
      - {name: screen, unit: in, best: 38, worst: 21, step: 0.5}
      - {name: power draw, unit: W, best: 16, worst: 64, step: 1}
      - {name: brightness, unit: nits, best: 600, worst: 200, step: 10}
  - slug: headphones
    noun: pair of headphones
    price: 150
    option: Storage
    grades: [4 GB, 16 GB, 64 GB]
    series: [Aria, Cadence, Echo, Fugue, Hush, Largo, Murmur, Octave, Reverb, Tempo]
    facts:
      - {name: weight, unit: g, best: 170, worst: 380, step: 5}
      - {name: driver, unit: mm, best: 54, worst: 28, step: 1}
      - {name: battery life, unit: h, best: 70, worst: 16, step: 2}
      - {name: charging time, unit: min, best: 45, worst: 190, step: 5}
  - slug: cameras
    noun: camera
    price: 560
    option: Zoom
    grades: [3x, 5x, 10x]
    series: [Argus, Bokeh, Falcon, Glint, Heron, Kestrel, Lark, Merlin, Osprey, Swift]
    facts:
      - {name: weight, unit: g, best: 260, worst: 820, step: 10}
      - {name: sensor, unit: MP, best: 50, worst: 16, step: 1}
      - {name: battery life, unit: shots, best: 760, worst: 220, step: 10}
      - {name: burst rate, unit: fps, best: 30, worst: 4, step: 1}
  - slug: backpacks
    noun: backpack
    price: 95
    option: Volume
    grades: [18 L, 26 L, 34 L]
    series: [Cairn, Fell, Gully, Moraine, Notch, Ramble, Ridge, Scree, Tarn, Trek]
    facts:
      - {name: weight, unit: g, best: 480, worst: 1500, step: 20}
      - {name: laptop sleeve, unit: in, best: 18, worst: 11, step: 0.25}
      - {name: load limit, unit: kg, best: 22, worst: 7, step: 0.5}
      - {name: water column, unit: mm, best: 6000, worst: 800, step: 200}
  - slug: kettles
    noun: kettle
    price: 62
    option: Capacity
    grades: [1.0 L, 1.5 L, 2.0 L]
    series: [Assam, Brook, Ember, Geyser, Hearth, Oolong, Rill, Sencha, Simmer, Whistle]
    facts:
      - {name: power, unit: W, best: 3000, worst: 1200, step: 50}
      - {name: weight, unit: g, best: 620, worst: 1600, step: 20}
      - {name: noise, unit: dB, best: 46, worst: 76, step: 1}
      - {name: cord length, unit: cm, best: 150, worst: 40, step: 5}
  - slug: speakers
    noun: speaker
    price: 120
    option: Output
    grades: [20 W, 40 W, 60 W]
    series: [Anthem, Bassoon, Carol, Chime, Encore, Jive, Polka, Rondo, Samba, Tango]
    facts:
      - {name: weight, unit: g, best: 420, worst: 1900, step: 20}
      - {name: range, unit: m, best: 60, worst: 10, step: 2}
      - {name: battery life, unit: h, best: 36, worst: 7, step: 1}
      - {name: lowest note, unit: Hz, best: 38, worst: 96, step: 2}
  - slug: lamps
    noun: desk lamp
    price: 70
    option: Light output
    grades: [400 lm, 700 lm, 1000 lm]
    series: [Aurora, Beacon, Dawn, Flare, Gleam, Halo, Lantern, Noon, Solstice, Vesper]
    facts:
      - {name: reach, unit: cm, best: 96, worst: 34, step: 2}
      - {name: weight, unit: g, best: 600, worst: 2400, step: 50}
      - {name: colour rendering, unit: CRI, best: 99, worst: 74, step: 1}
      - {name: standby draw, unit: mW, best: 60, worst: 500, step: 20}

shops:
  - key: voltmart
    name: Voltmart
    motto: Everything that plugs in, and a few things that don't
    goods: p
    cart: Cart
    fee: 0
    per_page: 12
    checkout: [[address, delivery, payment]]
  - key: harbourfinch
    name: Harbour & Finch
    motto: Well-made things, since 1987
    goods: goods
    cart: Basket
    fee: 950
    per_page: 6
    checkout: [[address], [delivery], [payment]]
  - key: pennycrate
    name: PennyCrate
    motto: Stacked high, sold low
    goods: item
    cart: Crate
    fee: 1495
    per_page: 10
    checkout: [[payment, address], [delivery]]

deliveries:
  - {name: Next day, days: 1, surcharge: 2100}
  - {name: Express, days: 3, surcharge: 1200}
  - {name: Standard, days: 6, surcharge: 450}
  - {name: Economy, days: 9, surcharge: 0}
reasons: [Changed my mind, Arrived damaged, Stopped working, Wrong item sent, Parts missing, Safety recall]
first_names: [Mara, Tobias, Ines, Kofi, Yuna, Pavel, Leila, Anders, Noor, Emilio, Greta, Ravi]
last_names: [Ashgrove, Brannick, Castellan, Dunmore, Eskeland, Farrowby, Galloran, Hestwick, Ivarsen, Jellicoe]
streets: [Alder Row, Bramble Way, Cooper Walk, Dyers Hill, Elm Close, Ferry Gate, Glebe Park, Heron Quay, Kiln Yard]
cities: [Eastmere, Westmere, Port Allery, Northwold, Saltby, Dunhollow, Carrow Bay]
voucher_words: [SPRING, HELLO, THANKS, BONUS, TREAT, EXTRA, SUNNY, LOYAL]
