# Lamps, door, drawers and things together.
id: house/set-the-room
track: pilot
category: daily-life
environment: house
cases: 5
allowed: &means [put, carry, open, close, switch, wait]
initial: {errand: 7, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: things, at_end: "state.things == truth.wanted.things"}
  - {id: openings, at_end: "state.openings == truth.wanted.openings"}
  - {id: lamps, at_end: "state.lamps == truth.wanted.lamps"}
