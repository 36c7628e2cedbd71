# Half the width, half the depth and the height of each thing in things.xml.
sizes:
  sofa: [1.05, 0.45, 0.85]
  armchair: [0.5, 0.45, 0.85]
  dining: [0.8, 0.85, 1.0]
  desk: [0.7, 0.4, 1.2]
  sideboard: [0.8, 0.3, 1.15]
  bookcase: [0.6, 0.2, 2.0]
  piano: [0.75, 0.4, 1.3]
  fridge: [0.4, 0.35, 1.9]
  lamp: [0.28, 0.28, 1.75]
  plant: [0.4, 0.4, 1.3]
  boxes: [0.5, 0.35, 0.95]
  picture: [0.6, 0.03, 0.9]
  window: [0.8, 0.05, 1.4]
  clock: [0.3, 0.03, 0.6]
  notice: [0.6, 0.03, 0.5]
  car: [2.0, 0.85, 1.45]
  van: [2.3, 0.95, 2.1]
  bench: [0.9, 0.3, 0.9]
  streetlamp: [0.25, 0.25, 3.8]
  kiosk: [1.2, 0.9, 2.7]
  signpost: [0.55, 0.1, 2.5]
  postbox: [0.27, 0.27, 1.35]
  parasol: [1.0, 1.0, 2.4]
  shop: [3.0, 1.0, 9.0]
  tree: [1.2, 1.2, 4.2]
  pine: [1.1, 1.1, 4.6]
  bush: [0.7, 0.6, 0.9]
  rock: [0.8, 0.6, 0.9]
  logs: [0.9, 0.4, 0.65]
  tent: [1.2, 1.2, 1.8]
  fence: [1.5, 0.1, 1.0]
  cabin: [2.2, 1.6, 3.7]
  cube: [0.6, 0.6, 1.2]
  orb: [0.6, 0.6, 1.9]
  spire: [0.6, 0.6, 2.4]
  arch: [1.1, 0.3, 2.6]
  totem: [0.45, 0.45, 2.7]

# `near` stands among the camera's paths, `far` beyond them, `edge` along the walls, and `hung` on them.
places:
  indoor:
    reach: [4.5, 11.5, 8]
    near: [sofa, armchair, armchair, dining, desk, lamp, plant, boxes]
    edge: [sideboard, bookcase, bookcase, piano, fridge, sofa, desk, plant, lamp]
    hung: [picture, picture, window, window, clock, notice]
    flier: balloon
    words: [WELCOME, EXIT, STUDIO, LIBRARY, QUIET, LOUNGE, OFFICE]
    grounds:
      - {kind: planks, tone: [0.72, 0.56, 0.4], metres: 3}
      - {kind: planks, tone: [0.45, 0.32, 0.24], metres: 3}
      - {kind: tiles, tone: [0.82, 0.82, 0.8], metres: 4}
      - {kind: tiles, tone: [0.72, 0.42, 0.32], metres: 3}
      - {kind: tiles, tone: [0.36, 0.44, 0.5], metres: 4}
  urban:
    reach: [12, 19, 16]
    near: [bench, bench, bench, streetlamp, signpost, postbox, parasol, parasol, plant, plant, boxes, car]
    far: [car, car, van, kiosk, tree, streetlamp, parasol]
    edge: [shop]
    flier: bird
    words: [BAKERY, BOOKS, CAFE, FLOWERS, MUSEUM, HOTEL, MARKET, CINEMA, TAILOR]
    grounds:
      - {kind: tiles, tone: [0.72, 0.7, 0.66], metres: 5}
      - {kind: bricks, tone: [0.62, 0.42, 0.36], metres: 3}
      - {kind: bricks, tone: [0.42, 0.43, 0.46], metres: 4}
      - {kind: tiles, tone: [0.8, 0.68, 0.52], metres: 4}
  natural:
    reach: [14, 21, 19]
    near: [bush, bush, bush, bush, rock, rock, rock, logs, logs, fence, fence, pine, signpost]
    far: [tree, tree, pine, pine, pine, tent, rock, cabin]
    edge: [pine, pine, tree]
    flier: bird
    words: [LAKE, SUMMIT, CAMP, RIVER, TRAIL, NORTH, FERRY]
    grounds:
      - {kind: grit, tone: [0.4, 0.55, 0.28], metres: 7, strength: 0.13}
      - {kind: grit, tone: [0.66, 0.6, 0.34], metres: 7, strength: 0.13}
      - {kind: grit, tone: [0.85, 0.72, 0.52], metres: 8, strength: 0.08}
      - {kind: grit, tone: [0.92, 0.94, 0.98], metres: 9, strength: 0.06}
      - {kind: grit, tone: [0.5, 0.36, 0.24], metres: 6, strength: 0.16}
  abstract:
    reach: [11, 18, 15]
    near: [cube, cube, orb, spire]
    far: [cube, orb, spire, arch, totem]
    edge: [arch, totem, spire]
    flier: crystal
    grounds:
      - {kind: tiles, tone: [0.9, 0.86, 0.95], metres: 6}
      - {kind: voxels, tone: [0.3, 0.28, 0.5], metres: 9, strength: 0.2}
      - {kind: rug, tone: [0.2, 0.55, 0.6], metres: 8}
