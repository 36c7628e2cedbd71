# Drawers must be opened before anything goes in.
id: house/put-away
track: pilot
category: daily-life
environment: house
cases: 5
allowed: &means [put, open, close, wait]
initial: {errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: things, at_end: "state.things == truth.wanted.things"}
  - {id: openings, at_end: "state.openings == truth.wanted.openings"}
