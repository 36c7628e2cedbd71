# Items go into bags, and bags across the room.
id: house/pack-up
track: pilot
category: daily-life
environment: house
cases: 5
allowed: &means [put, carry, wait]
initial: {errand: 5, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: things, at_end: "state.things == truth.wanted.things"}
