# The rooms that each one leads to, besides the hall, which leads to all.
doors: [[kitchen, living room], [kitchen, utility room]]

# `low` and `tall` are cases with two shelves. A `top` is a surface at its `height`.
fixtures:
  fridge: {room: kitchen, form: tall, door: true}
  cupboard: {room: kitchen, form: tall, door: true}
  pantry: {room: kitchen, form: tall, door: true}
  counter: {room: kitchen, form: top, height: 0.9}
  sink: {room: kitchen, form: top, height: 0.86}
  cooker: {room: kitchen, form: top, height: 0.9}
  dishwasher: {room: kitchen, form: low, door: true}
  bin: {room: kitchen, form: bin, door: true}
  kitchen rug: {room: kitchen, form: rug, at: [0, -0.9]}
  sofa: {room: living room, form: top, height: 0.46}
  bookcase: {room: living room, form: tall}
  toy cupboard: {room: living room, form: low, door: true}
  sideboard: {room: living room, form: low, door: true}
  living room plant: {room: living room, form: plant}
  dining table: {room: living room, form: top, height: 0.75, at: [-0.9, -1.0]}
  living room rug: {room: living room, form: rug, at: [0.85, -0.9]}
  wardrobe: {room: bedroom, form: tall, door: true}
  dresser: {room: bedroom, form: low, door: true}
  desk: {room: bedroom, form: top, height: 0.75}
  bedroom plant: {room: bedroom, form: plant}
  bed: {room: bedroom, form: top, height: 0.52, at: [-0.95, -1.05]}
  bedroom rug: {room: bedroom, form: rug, at: [1.0, -0.9]}
  washer: {room: utility room, form: low, door: true}
  dryer: {room: utility room, form: low, door: true}
  airer: {room: utility room, form: top, height: 0.85}
  ironing board: {room: utility room, form: top, height: 0.85}
  broom cupboard: {room: utility room, form: tall, door: true}
  shoe rack: {room: hall, form: low}
  hall table: {room: hall, form: top, height: 0.8}
  hall cabinet: {room: hall, form: low, door: true}
  hall plant: {room: hall, form: plant}
  hall rug: {room: hall, form: rug, at: [0, -0.9]}

# Where things are left lying, and where they go missing.
about: [counter, sofa, dining table, desk, bed, hall table, living room rug, bedroom rug, hall rug, kitchen rug]
hidden: [sideboard, dresser, hall cabinet, toy cupboard]

kinds:
  plate: {home: cupboard, family: crockery}
  mug: {home: cupboard, family: crockery}
  bowl: {home: cupboard, family: crockery}
  pot: {home: cupboard, family: tool}
  knife: {home: counter, family: tool}
  carrot: {home: fridge, family: vegetable}
  tomato: {home: fridge, family: vegetable}
  leek: {home: fridge, family: vegetable}
  milk: {home: fridge, family: food}
  cheese: {home: fridge, family: food}
  bread: {home: pantry, family: food}
  jam: {home: pantry, family: food}
  shirt: {home: wardrobe, family: laundry}
  towel: {home: wardrobe, family: laundry}
  jumper: {home: wardrobe, family: laundry}
  book: {home: bookcase, family: belonging}
  ball: {home: toy cupboard, family: belonging}
  toy car: {home: toy cupboard, family: belonging}
  boot: {home: shoe rack, family: belonging}
  can: {home: bin, family: rubbish}
  paper: {home: bin, family: rubbish}
  detergent: {home: broom cupboard, family: tool}
  tablets: {home: broom cupboard, family: tool}
  iron: {home: broom cupboard, family: tool}
  vacuum: {home: broom cupboard, family: tool}
  watering can: {home: broom cupboard, family: tool}

# In every home, each where it belongs, unless a spec places one of that kind.
always: [plate, mug, milk, jam, bread, towel, book, ball, boot, knife, pot, detergent, tablets, iron, vacuum, watering can]
