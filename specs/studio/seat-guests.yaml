# People change chairs through the one that is free.
id: studio/seat-guests
track: pilot
category: social-interaction
environment: studio
cases: 5
allowed: &means [sit, look, wait]
initial: {errand: 6, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: seats, at_end: "state.seats == truth.wanted.seats"}
  - {id: gazes, at_end: "state.gazes == truth.wanted.gazes"}
