# Each person gets a gaze and a hand.
id: studio/direct-gestures
track: pilot
category: social-interaction
environment: studio
cases: 5
allowed: &means [look, raise_hand, lower_hand, wait]
initial: {errand: 5, means: *means}
instruction: Do what is asked above. The picture is all that tells you how things stand.
budget: {steps: 20}
goals:
  - {id: gazes, at_end: "state.gazes == truth.wanted.gazes"}
  - {id: hands, at_end: "state.hands == truth.wanted.hands"}
